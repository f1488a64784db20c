#include "engine/pipeline/sift/key_index.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace bitsieve::test {
namespace {

using PlacesByTag = std::map<std::uint32_t, std::vector<KeyArena::Place>>;

/// What a lookup meets, ascending.
std::vector<KeyArena::Place> places_of(KeyIndex& index, std::uint32_t tag) {
  std::vector<KeyArena::Place> places;
  for (std::size_t at = index.home(tag);; at = index.after(at)) {
    for (std::uint64_t slots = index[at].candidates(tag); slots != 0; slots &= slots - 1) {
      const std::size_t slot = KeyIndex::Bucket::first_slot(slots);
      if (index[at].tag(slot) == tag) places.push_back(index[at].place(slot));
    }
    if (!index[at].is_full()) break;
  }
  std::ranges::sort(places);
  return places;
}

TEST(KeyIndex, TagsCanChooseAnyOfTwoBillionHomes) {
  for (unsigned bit = 33; bit < 64; ++bit)
    EXPECT_EQ(KeyIndex::tag_of(0) ^ KeyIndex::tag_of(std::uint64_t{1} << bit), 1U << (bit - 32)) << bit;
}

// Crowds push entries far from home, and the one at the top pushes them round to the first bucket.
TEST(KeyIndex, KeepsEachEntryOnceAsItGrows) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    const std::array<std::uint64_t, 3> crowds{0, random(), UINT64_MAX};
    PagePool pool(std::size_t{128} << (seed % 8));
    KeyIndex index(pool);
    index.grow();
    PlacesByTag expected;
    for (KeyArena::Place place = 0; place < 3000;) {
      for (; place < 7 * index.buckets(); ++place) {
        const std::uint64_t hash =
            random() % 8 < seed % 4 ? crowds[random() % 3] ^ (random() >> (seed / 2)) : random();
        index.add(KeyIndex::tag_of(hash), place);
        expected[KeyIndex::tag_of(hash)].push_back(place);
      }
      index.grow();
      for (const auto& [tag, places] : expected) ASSERT_EQ(places_of(index, tag), places) << seed;
      ASSERT_EQ(pool.bytes_in_use(), std::max(pool.page_bytes(), index.buckets() * sizeof(KeyIndex::Bucket)));
    }
  }
}

}  // namespace
}  // namespace bitsieve::test
