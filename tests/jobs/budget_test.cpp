#include "engine/pipeline/budget.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "engine/pipeline/page_pool.hpp"
#include "engine/pipeline/tally/key_sample.hpp"
#include "engine/support/machine.hpp"
#include "engine/support/page_choice.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

TEST(Budget, ThreadsGiveWayToTheStore) {
  for (std::uint64_t memory = Options::min_memory; memory < std::uint64_t{1} << 42; memory += memory / 3) {
    for (const unsigned threads : {1U, 2U, 7U, 64U, 1000U}) {
      for (const Plan plan : {Plan::aggregate, Plan::sift}) {
        const Budget budget = share_out(memory, threads, false, plan);
        EXPECT_GE(budget.threads, std::min(threads, 2U));
        EXPECT_LE(budget.threads, threads);
        EXPECT_GT(budget.store_bytes, memory / (plan == Plan::sift ? 4 : 3));
        EXPECT_LT(budget.store_bytes, memory);
      }
    }
  }
}

TEST(Budget, TheSifterKeepsOneFullBlockAThreadUnderTheLeastCap) {
  const Budget budget = share_out(Options::min_memory, 2, false, Plan::sift);
  EXPECT_EQ(budget.block_slots(), 2);
  EXPECT_EQ(budget.block_bytes, 256 * 1024);
}

TEST(Budget, TheSifterReadsAheadOfACompressor) {
  const Options options{.threads = 1};
  EXPECT_EQ(budget_for(options, {}, Output::file("out.txt"), Plan::sift).block_slots(), 1);
  EXPECT_EQ(budget_for(options, {}, Output::file("out.zst"), Plan::sift).block_slots(), 4);
}

TEST(Budget, TheTightestCgroupCounts) {
  const TestFolder root;
  root.write("v2", "0::/outer/inner\n");
  root.write("outer/memory.max", "1000000\n");
  root.write("outer/cpu.max", "max 100000\n");
  root.write("outer/inner/memory.max", "max\n");
  root.write("outer/inner/cpu.max", "250000 100000\n");
  const CgroupLimits unified = read_cgroup_limits(root / "v2", root.path());
  EXPECT_EQ(unified.memory, 1'000'000);
  EXPECT_EQ(unified.cores, 3);

  root.write("v1", "4:memory:/job\n3:cpu,cpuacct:/job\n");
  root.write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("memory/job/memory.limit_in_bytes", "5000\n");
  root.write("cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
  root.write("cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  const CgroupLimits legacy = read_cgroup_limits(root / "v1", root.path());
  EXPECT_EQ(legacy.memory, 5000);
  EXPECT_EQ(legacy.cores, std::nullopt);
}

TEST(PageChoice, FollowsWhatTheSystemCharges) {
  PageChoice choice;
  const auto huge_of_200 = [&](int huge_cost, int small_cost) {
    int huge = 0;
    for (int turn = 0; turn < 200; ++turn) {
      const PageSize size = choice.next();
      choice.record(size, PageChoice::Cost(size == PageSize::huge ? huge_cost : small_cost));
      huge += size == PageSize::huge ? 1 : 0;
    }
    return huge;
  };
  EXPECT_EQ(huge_of_200(60, 550), 200);
  // Two turns to believe a change, and two trials.
  EXPECT_EQ(huge_of_200(4400, 550), 4);
  EXPECT_EQ(huge_of_200(4400, 5000), 196);
  EXPECT_GT(huge_of_200(60, 550), 198);
  EXPECT_EQ(huge_of_200(60, 550), 200);
}

TEST(PagePool, ServesAgainOnceItHasGivenAllBack) {
  constexpr std::size_t page_bytes = std::size_t{64} << 10;
  PagePool pool(page_bytes);
  for (int round = 0; round < 2; ++round) {
    std::vector<std::shared_ptr<char>> pages(600);
    for (std::shared_ptr<char>& page : pages) {
      page = pool.take();
      EXPECT_EQ(std::exchange(*page, 'x'), 0);
    }
    EXPECT_GE(pool.bytes_mapped(), pages.size() * page_bytes);
    pages.clear();
    pool.release();
    EXPECT_EQ(pool.bytes_mapped(), 0);
  }
}

TEST(KeySample, TellsCloseKeysFromScatteredOnes) {
  constexpr std::uint64_t count = 8'000'000;
  std::vector<std::uint64_t> keys(count);
  std::ranges::iota(keys, 0);
  KeySample sample;
  sample.add(keys);
  sample.add(keys);
  for (std::uint64_t& key : keys) key = (key + 1) << 40;
  sample.add(keys);
  const Footprint footprint = sample.footprint(Need::membership, true);
  EXPECT_NEAR(footprint.planes, count / 8.0, count / 80.0);
  EXPECT_NEAR(footprint.runs, count * 8.0, count * 0.8);
}

}  // namespace
}  // namespace bitsieve::test
