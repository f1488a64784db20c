#include <fmt/format.h>

#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

struct Packer {
  std::string program;
  std::string extension;
};

class Compressed : public Shell, public testing::WithParamInterface<Packer> {
 protected:
  /// Sets $P to the program and $E to its extension.
  static std::string with_packer(std::string_view script) {
    return fmt::format("P={} E={}\n{}", GetParam().program, GetParam().extension, script);
  }
};
INSTANTIATE_TEST_SUITE_P(With, Compressed,
                         testing::Values(Packer{"gzip", "gz"}, Packer{"zstd", "zst"}, Packer{"xz", "xz"},
                                         Packer{"bzip2", "bz2"}),
                         [](const auto& test) { return test.param.program; });

TEST_P(Compressed, GoesInAndOut) {
  EXPECT_EQ(printed(with_packer(R"(
    seq 200000 >plain
    (: | $P -c; head -c 70000 plain | $P -c; tail -c +70001 plain | $P -c) >streams
    bitsieve dedup streams - <streams -o o.$E
    $P -dc o.$E | cmp - plain
    cat streams | bitsieve dedup -j 1 --memory 128M --raw -o again.$E
    cmp o.$E again.$E
    : | bitsieve dedup -o empty.$E
    bitsieve union -c empty.$E
    printf '\xff\xfe"\0k\0"\0\n\0' | $P -c >t.CSV.$E
    bitsieve bloom build t.CSV.$E -o f.$E
    echo k | bitsieve bloom check f.$E)")),
            "0\nk\n");
}

TEST_P(Compressed, IsRefusedWhenDamaged) {
  ASSERT_EQ(printed(with_packer("seq 90000 | $P -c >a; echo old >o")), "");
  const std::string message = "the " + GetParam().program + " data is ";
  expect_failure("head -c -1 a | bitsieve dedup -o o --skip-invalid", 1, message + "cut short");
  expect_failure("(head -c -7 a; printf 1234567) | bitsieve dedup -o o", 1, message + "damaged");
  expect_failure("(cat a; echo and then some more text) | bitsieve dedup -o o", 1, message + "damaged");
  expect_failure(with_packer("$P -c <a | bitsieve dedup -o o"), 1, "compressed twice");
  expect_failure(with_packer("tar c o | $P -c | bitsieve dedup"), 1, "tar archive");
  EXPECT_EQ(folder.read("o"), "old\n");
}

using Windows = Shell;

TEST_F(Windows, MustFitTheCapAsFarAsTheyAreFilled) {
  ASSERT_EQ(printed("seq 9000000 | zstd -1 --long=27 >big; seq 3 | xz -9 >small"), "");
  EXPECT_EQ(printed("bitsieve union -c --memory 128M small"), "3\n");
  const Outcome refused = run("bitsieve union -c --memory 128M big");
  ASSERT_THAT(refused.err, testing::HasSubstr("window of 128 MiB, so the job needs --memory "));
  EXPECT_EQ(refused.status, 1);
  const int needed = std::stoi(refused.err.substr(refused.err.find("--memory ") + 9));
  EXPECT_EQ(printed(fmt::format("bitsieve union -c --memory {}M big", needed)), "9000000\n");
}

TEST_F(Windows, CountBesideAFilter) {
  ASSERT_EQ(printed("seq 3 | bitsieve bloom build -n 4e7 -o f; zstd -q --long=27 f"), "");
  EXPECT_EQ(printed("seq 3 | bitsieve bloom check f -c --memory 128M"), "3\n");
  expect_failure("seq 3 | bitsieve bloom check f.zst --memory 128M", 1, "needs --memory 157M");
  EXPECT_EQ(printed("seq 3 | bitsieve bloom check f.zst -c --memory 157M"), "3\n");
}

}  // namespace
}  // namespace bitsieve::test
