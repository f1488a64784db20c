#include "engine/pipeline/ranking.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <random>
#include <thread>

#include "engine/support/machine.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

TEST(WordLists, AgreeWithVectorsAndReuseWhatIsErased) {
  std::mt19937_64 random(1);
  WordLists lists;
  std::array<std::pair<WordLists::List, std::vector<std::uint64_t>>, 5> pairs{};
  std::size_t held = 0;
  std::size_t most_held = 0;
  for (int step = 0; step < 3000; ++step) {
    auto& [list, expected] = pairs[random() % pairs.size()];
    std::vector<std::uint64_t> words(1 + (random() % 150));
    std::ranges::iota(words, random());
    lists.append(list, words);
    expected.append_range(words);
    most_held = std::max(most_held, held += words.size());
    if (random() % 8 != 0) continue;

    const std::size_t most = 64 + (random() % 300);
    std::vector<std::uint64_t> found;
    ASSERT_TRUE(lists.for_each_piece(list, most, [&](std::span<const std::uint64_t> piece) {
      found.append_range(piece);
      return piece.size() <= most;
    }));
    ASSERT_EQ(found, expected);
    lists.erase(std::exchange(list, {}));
    held -= std::exchange(expected, {}).size();
  }
  EXPECT_LT(lists.bytes(), 9 * most_held);
}

TEST(ResidentMemory, ARankingThatThreadsFillInTurnKeepsToItsShare) {
  const TestFolder folder;
  const Options options{.temp_dir = folder.path()};
  const Budget budget = share_out(Options::min_memory, 2, true);
  Workspace workspace(budget, options);
  Ranking ranking(workspace, UINT64_MAX);
  const std::uint64_t before = peak_resident_memory();

  // All stay alive, so that each has a heap of its own, and hold on to something at its top.
  constexpr int turns = 4;
  std::latch all_done(turns);
  std::vector<std::jthread> threads;
  for (int turn = 0; turn < turns; ++turn) {
    std::latch done(1);
    threads.emplace_back([&] {
      const std::array<std::uint64_t, 8> key{};
      std::vector<std::vector<char>> others;
      for (const std::uint64_t spilled = workspace.spill.size(); workspace.spill.size() == spilled;) {
        for (int i = 0; i < 10'000; ++i) ranking.add({.count = 1}, key);
        others.emplace_back(2000);
      }
      done.count_down();
      all_done.arrive_and_wait();
    });
    done.wait();
  }
  EXPECT_LT(peak_resident_memory() - before, budget.ranking_bytes / 2 * 3);
}

}  // namespace
}  // namespace bitsieve::test
