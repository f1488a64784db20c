// Text keys in plain lines, and what programs get from the jobs on them.
#include <gmock/gmock.h>

#include "engine/formats/line_dialect.hpp"
#include "tests/support/reading.hpp"

namespace bitsieve::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

std::string counts(std::string_view text, const Options& options = {}) {
  return outcome_of(Command::count, {Input::memory(text, "a")}, options);
}

std::string deduplicated(std::string_view text, const Options& options = {}) {
  return outcome_of(Command::dedup, {Input::memory(text, "a")}, options);
}

TEST(TextKeys, AreTheirBytes) {
  EXPECT_EQ(counts("7\n007\n7 \na\0\na\n\xFF\n7\r\n \t\n\xEF\xBB\xBF"
                   "7"s),
            "3\t7\n1\t007\n1\t7 \n1\ta\0\n1\ta\n1\t\xFF\n"s);
  EXPECT_EQ(deduplicated("\n\xEF\xBB\xBF\n \na\r\n\na\n \nb", {.raw = true}),
            "\n\xEF\xBB\xBF\n \na\r\na\nb\n");
  EXPECT_EQ(deduplicated("a,b,,a\r\n#c,d\nc", {.comment = "#", .record_end = ','}), "a\nb\nc\n");
  EXPECT_EQ(deduplicated("a\rb\r\na\nc\r"), "a\rb\r\nc\r");
}

TEST(TextKeys, AreTrimmedAndFoldedByUnicode) {
  EXPECT_EQ(counts("\u3000a b\u00A0\t\n\u2003\na b\u0085\n\u200Ba b\n\xA0"
                   "a b\n",
                   {.trim = true}),
            "2\ta b\n1\t\u200Ba b\n1\t\xA0"
            "a b\n");
  EXPECT_EQ(counts("STRASSE\nStraße\nΣΟΦΟΣ\nσοφος\n@AZ[`az{ @AZ[`az{\n\xC9T\xC9 LONG ENOUGH\n\u0390\n",
                   {.ignore_case = true}),
            "2\tstrasse\n2\tσοφοσ\n1\t@az[`az{ @az[`az{\n1\t\xC9t\xC9 long enough\n1\t\u03B9\u0308\u0301\n");
}

TEST(TextKeys, MayBe16MiBLongAndNoMore) {
  const std::string row(max_row_bytes, 'x');
  EXPECT_TRUE(deduplicated(row + "\r\ny\n" + row) == row + "\r\ny\n");
  std::string growing;
  while (growing.size() < max_row_bytes / 2) growing += "\u0390";
  EXPECT_THAT(counts(growing, {.ignore_case = true}),
              testing::StartsWith("a:1: the key is longer than 16 MiB"));
  const std::array too_long{"\n" + row + "x", "y\n" + row + "x\n", "y\n" + row + row};
  for (const std::string& text : too_long)
    EXPECT_THAT(counts(text), testing::StartsWith("a:2: the row is longer than 16 MiB"));
}

TEST(TextKeys, ReachACallback) {
  std::vector<std::string> seen;
  const Output output = Output::callback([&](std::span<const Result> batch) {
    for (const Result& result : batch)
      seen.push_back(std::string(result.text) + std::to_string(result.count) +
                     " <>="[static_cast<int>(result.side)]);
  });
  const Input table = Input::memory("id,name\r\n1,\"b\na\"\r\n2,c\r\n3,c\r\n").keyed_by("name");
  const Input list = Input::memory("c\nd\n");
  compare(table, list, output);
  count({table, list}, output, {.top = 1});
  const Stats stats = keep(table, {list}, output);
  EXPECT_THAT(seen, ElementsAre("b\na0<", "c0=", "d0>", "c3 ", "2,c0 ", "3,c0 "));
  EXPECT_EQ(std::tuple(stats.results, stats.inputs[0].rows, stats.inputs[1].rows), std::tuple(2, 3, 2));
  EXPECT_EQ(drop(table, {list}, Output::none()).results, 1);
}

TEST(TextKeys, AreMatchedByAFilterAsItWasBuilt) {
  std::string bytes;
  build_filter({Input::memory(" Straße\n")}, Output::string(bytes), {.size = {.rate = 1e-9}},
               {.trim = true, .ignore_case = true});
  const Input stored = Input::memory(bytes);
  auto filter = BloomFilter<std::string_view>::load(stored);
  EXPECT_TRUE(filter.may_contain("STRASSE\u00A0"));
  EXPECT_FALSE(filter.may_contain("STRASE"));
  EXPECT_THROW(filter |= Filter(KeyType::text, filter.shape()), BadArgument);

  const Input table = Input::memory("n,street\n1,\n2,strasse \n3,road\n4,\n").keyed_by("street");
  std::string rows;
  check_filter(stored, {table}, Output::string(rows), Verdict::maybe_present);
  check_filter(stored, {table}, Output::string(rows), Verdict::surely_absent);
  EXPECT_EQ(rows, "n,street\n2,strasse \nn,street\n1,\n3,road\n4,\n");
}

}  // namespace
}  // namespace bitsieve::test
