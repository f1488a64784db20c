// Every command under a cap that its keys outgrow, with the longest rows among them.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

constexpr std::array exact_commands{
    "intersect a b", "union a b", "diff a b", "occurs once a b", "count --top all a b",
    "compare a b",   "dedup a b", "keep a b", "drop a b"};

/// By the cap in MiB.
class MemoryCap : public Shell, public testing::WithParamInterface<std::uint64_t> {
 protected:
  /// Two files, each with so many rows for every MiB of the cap.
  void generate(std::string_view shape, std::uint64_t rows_a_mib) const {
    ASSERT_EQ(printed(fmt::format("long() {{ printf '%16777216d\\n' $1; }}\n"
                                  "one() {{ long 1; bitsieve-generate {} {} $1; long 2$1; long 1; }}\n"
                                  "one 0 >a & one 1 >b; wait $!",
                                  shape, rows_a_mib * GetParam())),
              "");
  }

  /// `script` has {} for the options.
  void expect_within_cap(const std::string& script, bool must_spill = false) const {
    const auto with = [&](const std::string& options) {
      return printed(
          fmt::format(fmt::runtime("bitsieve() {{ bitsieve-on-64-cores \"$@\"; }}\n" + script), options));
    };
    const std::string expected = with("-j 2 --memory 16G");
    std::uint64_t spilled = 0;
    for (const unsigned threads : {1U, 2U, 64U}) {
      SCOPED_TRACE(fmt::format("{} with {} threads", script, threads));
      EXPECT_EQ(with(fmt::format("-j {} --memory {}M --temp-dir . --stats s", threads, GetParam())),
                expected);
      const auto stats = nlohmann::json::parse(folder.read("s"));
      EXPECT_LE(stats["peak_memory_bytes"], GetParam() << 20);
      EXPECT_GT(stats["peak_memory_bytes"], 0);
      spilled = std::max<std::uint64_t>(spilled, stats["bytes_spilled"]);
      fmt::print("{:>5} MiB, {:>2} threads: {}\n", stats["peak_memory_bytes"].get<std::uint64_t>() >> 20,
                 stats["threads"].get<unsigned>(), script);
    }
    EXPECT_TRUE(spilled > 0 || !must_spill) << script;
  }
};
INSTANTIATE_TEST_SUITE_P(At128M, MemoryCap, testing::Values(128));
// Takes minutes: ./run test-memory.
INSTANTIATE_TEST_SUITE_P(DISABLED_At1G, MemoryCap, testing::Values(1024));

using ManyCores = Shell;

TEST_F(ManyCores, AreAllUsedIfTheCapAllows) {
  EXPECT_EQ(printed("seq 3 | bitsieve-on-64-cores union -c --memory 16G --stats s"), "3\n");
  EXPECT_EQ(nlohmann::json::parse(folder.read("s"))["threads"], 64);
}

TEST_P(MemoryCap, HoldsForText) {
  generate("url", (5 * GetParam()) + 8000);
  for (const char* command : exact_commands)
    expect_within_cap(fmt::format("bitsieve {} {{}} | cksum", command), true);
}

TEST_P(MemoryCap, HoldsForIntegers) {
  generate("u64", (30 * GetParam()) + 40'000);
  for (const char* command : exact_commands)
    expect_within_cap(fmt::format("bitsieve {} -t int {{}} | cksum", command), true);
}

TEST_P(MemoryCap, HoldsForStoredSets) {
  // A small file whose planes outgrow the running set: a run of 5,000 values in each container.
  std::string set(";0");
  const auto append = [&](std::uint64_t value, std::size_t bytes) {
    set.append(reinterpret_cast<const char*>(&value), bytes);
  };
  const std::uint64_t containers = std::min<std::uint64_t>(128 * GetParam(), 65536);
  append(containers - 1, 2);
  set.append(containers / 8, '\xFF');
  for (std::uint64_t key = 0; key < containers; ++key) append(key | (4999 << 16), 4);
  for (std::uint64_t key = 0, start = set.size() + (4 * containers); key < containers; ++key)
    append(start + (6 * key), 4);
  for (std::uint64_t key = 0; key < containers; ++key) append(1 | ((key % 1000) << 16) | (4999ULL << 32), 6);
  folder.write("a.roaring", set);
  for (const std::string command : {"intersect", "union"})
    expect_within_cap("bitsieve " + command +
                      " a.roaring a.roaring a.roaring --to roaring {} | cmp - a.roaring");
}

TEST_P(MemoryCap, HoldsForFilters) {
  generate("u64", 30'000);
  setenv("CAP", std::to_string(GetParam()).c_str(), 1);
  for (const char* script :
       {"bitsieve bloom build a b -o - {} | cksum",
        "bitsieve bloom build a --bits $((3000000 * CAP)) -p 0.01 -o f {}; cksum f",
        "bitsieve bloom check f b {} | cksum", "cp f g; bitsieve bloom add g b {}; cksum g",
        "bitsieve bloom merge f g -o - {} | cksum",
        "bitsieve bloom build --kind counting -p 0.2 a -o c; bitsieve bloom remove c a {}; cksum c"})
    expect_within_cap(script);
}

}  // namespace
}  // namespace bitsieve::test
