#include <nlohmann/json.hpp>

#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

constexpr std::uint64_t mib = std::uint64_t{1} << 20;

class ResidentMemoryOfJobs : public Shell {
 protected:
  [[nodiscard]] std::uint64_t figure(const std::string& name) const {
    return nlohmann::json::parse(folder.read("s"))[name];
  }
};

TEST_F(ResidentMemoryOfJobs, StaysUnderTheCapWithTheSameAnswer) {
  ASSERT_EQ(
      printed("for p in 0 1; do bitsieve-generate u64 8000000 $p >$p; done; printf '%16000000d\\n' 1 >>1"),
      "");
  for (const std::string command : {"compare", "count --top all"}) {
    const std::string job = "bitsieve " + command + " -t int 0 1";
    EXPECT_EQ(printed(job + " --memory 128M --temp-dir . --stats s | cksum"), printed(job + " | cksum"));
    EXPECT_LE(figure("peak_memory_bytes"), 128 * mib);
    EXPECT_GT(figure("bytes_spilled"), 0);
  }
}

TEST_F(ResidentMemoryOfJobs, StaysUnderTheCapForTextWithTheLongestRows) {
  ASSERT_EQ(
      printed(
          "long() { printf '%16777216d\\n' $1; }\n"
          "for p in 0 1; do (long 1; bitsieve-generate url 1500000 $p; long 2$p; long 3; long 1) >$p; done"),
      "");
  for (const std::string job : {"dedup 0 - -i", "drop 0 -", "compare 0 -", "count --top all 0 - -i"}) {
    EXPECT_EQ(printed("cat 1 | bitsieve " + job + " --memory 128M --temp-dir . --stats s | cksum"),
              printed("bitsieve " + job + " <1 | cksum"));
    EXPECT_LE(figure("peak_memory_bytes"), 128 * mib) << job;
    EXPECT_GT(figure("bytes_spilled"), 0);
  }
}

TEST_F(ResidentMemoryOfJobs, NeedsNoSpillForManyRowsOfFewKeys) {
  ASSERT_EQ(printed("seq 1000 >list; for i in $(seq 500); do cat list; done >rows"), "");
  for (const std::string job : {"dedup", "union", "keep - list"}) {
    EXPECT_EQ(printed("cat $(yes rows | head -60) | bitsieve " + job + " -c -j 2 --memory 128M --stats s"),
              job[0] == 'k' ? "30000000\n" : "1000\n");
    EXPECT_LE(figure("peak_memory_bytes"), 40 * mib) << job;
    EXPECT_EQ(figure("bytes_spilled"), 0);
  }
}

TEST_F(ResidentMemoryOfJobs, IsABitForEachSmallNumberInRows) {
  EXPECT_EQ(printed("(seq 30000000; seq -3 5000) | bitsieve dedup -t int -c --memory 128M --stats s"),
            "30000004\n");
  EXPECT_EQ(figure("bytes_spilled"), 0);
}

TEST_F(ResidentMemoryOfJobs, StaysUnderTheCapForAThousandStoredSets) {
  ASSERT_EQ(printed("(seq 1 3 6000000; seq 7000000 9000 900000000) | bitsieve union -o a.roaring"), "");
  for (const std::string command : {"intersect", "union", "occurs 3+"}) {
    EXPECT_EQ(
        printed("bitsieve " + command +
                " $(yes a.roaring | head -1000) --memory 128M --stats s --to roaring | cmp - a.roaring"),
        "");
    EXPECT_LE(figure("peak_memory_bytes"), 128 * mib) << command;
    EXPECT_EQ(figure("bytes_spilled"), 0) << command;
  }
}

TEST_F(ResidentMemoryOfJobs, FollowsDistinctKeysNotRowsOrInputs) {
  ASSERT_EQ(printed("seq 1000003 1000003 100000300000 >keys"), "");
  for (const std::string command : {"count --top 1", "count --top 1 --per-file", "intersect -c"}) {
    EXPECT_EQ(printed("bitsieve " + command + " -t int -j 2 --stats s $(yes keys | head -300)"),
              command == "intersect -c" ? "100000\n" : "300\t1000003\n");
    EXPECT_LE(figure("peak_memory_bytes"), 80 * mib) << command;
  }
}

TEST_F(ResidentMemoryOfJobs, StaysUnderTheCapWithVeryManyInputs) {
  EXPECT_EQ(printed("seq -f '%.0f000000007' 12000000 >a; echo 5 >o\n"
                    "bitsieve occurs 100000 --per-file -t int --memory 128M --temp-dir . --stats s a $(yes o "
                    "| head -100000)"),
            "5\n");
  EXPECT_LE(figure("peak_memory_bytes"), 128 * mib);
}

TEST_F(ResidentMemoryOfJobs, StaysUnderTheCapForAFilterThatSizesItself) {
  // The hashes of the first fit until the filter needs the room; those of the second never do.
  for (const std::string job : {"seq 5000000 | bitsieve bloom build --kind counting -p 1e-5",
                                "seq 30000000 | bitsieve bloom build -p 1e-3"}) {
    EXPECT_EQ(printed(job + " --memory 128M --temp-dir . --stats s -o - | cksum"),
              printed(job + " -o - | cksum"));
    EXPECT_LE(figure("peak_memory_bytes"), 128 * mib);
    EXPECT_GT(figure("bytes_spilled"), 0);
  }
}

TEST_F(ResidentMemoryOfJobs, IsSmallForTenLines) {
  for (const std::string job : {"union -t int", "union", "dedup"}) {
    EXPECT_EQ(printed("seq 10 | bitsieve " + job + " -c --stats s"), "10\n");
    EXPECT_LE(figure("peak_memory_bytes"), 20'000'000);
  }
}

}  // namespace
}  // namespace bitsieve::test
