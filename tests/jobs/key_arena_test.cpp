#include "engine/pipeline/sift/key_arena.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace bitsieve::test {
namespace {

// With pages this small, keys and headers meet every place near the end of one.
TEST(KeyArena, GivesBackEachKeyAndTallyInOrder) {
  std::mt19937_64 random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  std::string text(2000 + text_slack, 0);
  std::ranges::generate(text, [&] { return static_cast<char>(random()); });
  for (const std::uint64_t max_tally : {std::uint64_t{3}, UINT64_MAX}) {
    PagePool pool(256);
    const Stem stem;
    KeyArena arena(pool, stem, max_tally);
    std::vector<std::tuple<KeyArena::Place, std::string_view, std::uint64_t>> added;
    for (int i = 0; i < 5000; ++i) {
      const std::string_view key =
          std::string_view(text).substr(random() % 1000, random() % (i % 16 == 0 ? 1000 : 120));
      const std::uint64_t tally = random() & max_tally;
      added.emplace_back(arena.add({.shared = 0, .rest = key}, tally), key, tally);
    }
    KeyArena::Place walked = 0;
    for (const auto& [place, key, tally] : added) {
      ASSERT_EQ(std::exchange(walked, arena.next(walked)), place);
      ASSERT_EQ(arena.tally(place), tally);
      ASSERT_TRUE(arena.holds(place, {.shared = 0, .rest = key}));
      Bytes copy;
      arena.append_key(place, copy);
      ASSERT_EQ(view_of(copy), key);
    }
  }
}

}  // namespace
}  // namespace bitsieve::test
