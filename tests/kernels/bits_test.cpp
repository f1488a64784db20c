#include <map>

#include "tests/support/back_ends.hpp"
#include "tests/support/guarded.hpp"

namespace bitsieve::test {
namespace {

using kernels::BitOp;
using kernels::Reach;
using kernels::WordOp;
using std::uint32_t;
using std::uint64_t;

uint64_t bit(const Words& words, uint64_t position) { return (words[position / 64] >> (position % 64)) & 1; }
uint64_t counter(const Words& low, const Words& high, uint64_t position) {
  return bit(low, position) + (2 * bit(high, position));
}

void put_bit(Words& words, uint64_t position, uint64_t value) {
  words[position / 64] ^= (bit(words, position) ^ value) << (position % 64);
}

void add_to_counter(Words& low, Words& high, uint64_t position, uint64_t amount) {
  const uint64_t sum = std::min<uint64_t>(counter(low, high, position) + amount, 3);
  put_bit(low, position, sum % 2);
  put_bit(high, position, sum / 2);
}

std::vector<uint32_t> listed_ones(const Words& words) {
  std::vector<uint32_t> ones;
  for (uint32_t position = 0; position < words.size() * 64; ++position) {
    if (bit(words, position) != 0) ones.push_back(position);
  }
  return ones;
}

class BitKernels : public OnEachBackEnd {
 protected:
  static constexpr std::size_t bitmap_words = 5;

  template <class Position>
  std::vector<Position> random_positions(std::size_t n, Position origin) {
    std::vector<Position> positions(n);
    for (Position& position : positions) position = static_cast<Position>(origin + below(bitmap_words * 64));
    return positions;
  }

  template <class Position>
  void check_changes(std::size_t n, Reach reach) {
    const auto origin = static_cast<Position>(-128);  // Makes some positions wrap.
    const Guarded positions(random_positions(n, origin));
    for (const BitOp op : {BitOp::set, BitOp::reset, BitOp::flip}) {
      Words expected = random_words(bitmap_words);
      const Guarded words(expected);
      kernels().positions<Position>().change(op, reach, positions.data(), n, origin, words.data());
      for (const Position position : positions.all()) {
        const auto at = static_cast<Position>(position - origin);
        put_bit(expected, at,
                op == BitOp::flip ? 1 - bit(expected, at) : static_cast<uint64_t>(op == BitOp::set));
      }
      ASSERT_EQ(words.all(), expected);
    }
    Words expected_low = random_words(bitmap_words);
    Words expected_high = random_words(bitmap_words);
    const Guarded low(expected_low);
    const Guarded high(expected_high);
    kernels().positions<Position>().count(reach, positions.data(), n, origin, low.data(), high.data());
    for (const Position position : positions.all())
      add_to_counter(expected_low, expected_high, static_cast<Position>(position - origin), 1);
    ASSERT_EQ(low.all(), expected_low);
    ASSERT_EQ(high.all(), expected_high);
  }

  template <class Position>
  void check_queries(std::size_t n, Reach reach) {
    const auto& table = kernels().positions<Position>();
    const Words words = random_words(bitmap_words);
    const Guarded positions(random_positions<Position>(n, 0));
    const Guarded<std::uint8_t> hits(n);
    table.test(reach, positions.data(), n, words.data(), hits.data());
    for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(hits.data()[i], bit(words, positions.data()[i]));

    const uint64_t first = static_cast<Position>(random()) / 2;
    const uint64_t last = first + (static_cast<Position>(random()) / 2);
    uint64_t largest = 0;
    Words between;
    for (Position& position : std::span(positions.data(), n)) {
      position =
          static_cast<Position>(std::array{first - 1, first, last, last + 1, random(), random()}[below(6)]);
      largest = std::max<uint64_t>(largest, position);
      if (first <= position && position <= last) between.push_back(position);
    }
    ASSERT_EQ(table.largest(positions.data(), n), largest);
    const Guarded<uint64_t> out(between.size() + kernels::slack);
    ASSERT_EQ(out.first(table.copy_between(positions.data(), n, first, last, out.data())), between);
  }
};
ON_EACH_BACK_END(BitKernels);

TEST_P(BitKernels, CombineAndCount) {
  for (const std::size_t n : lengths()) {
    const Guarded a(random_words(n));
    const Guarded b(random_words(n));
    std::map<WordOp, Words> expected;
    for (std::size_t i = 0; i < n; ++i) {
      expected[WordOp::both].push_back(a.data()[i] & b.data()[i]);
      expected[WordOp::either].push_back(a.data()[i] | b.data()[i]);
      expected[WordOp::differ].push_back(a.data()[i] ^ b.data()[i]);
      expected[WordOp::first_only].push_back(a.data()[i] & ~b.data()[i]);
    }
    for (const WordOp op : {WordOp::both, WordOp::either, WordOp::differ, WordOp::first_only}) {
      const Guarded in_place(a.all());
      kernels().words.combine(op, in_place.data(), b.data(), n, in_place.data());
      ASSERT_EQ(in_place.all(), expected[op]);
      ASSERT_EQ(kernels().words.combine_count(op, a.data(), b.data(), n), listed_ones(expected[op]).size());
    }
  }
}

TEST_P(BitKernels, CountAndListOnes) {
  for (const std::size_t n : lengths()) {
    const Guarded words(random_words(n));
    const std::vector<uint32_t> expected = listed_ones(words.all());
    ASSERT_EQ(kernels().words.count_ones(words.data(), n), expected.size());
    const Guarded<uint32_t> out(expected.size() + kernels::slack);
    ASSERT_EQ(out.first(kernels().words.list_ones(words.data(), n, out.data())), expected);
  }
}

TEST_P(BitKernels, FindNonzero) {
  for (const std::size_t n : lengths()) {
    const Guarded<uint64_t> words(n);
    ASSERT_EQ(kernels().words.find_nonzero(words.data(), n), n);
    for (std::size_t i = n; i-- > 0;) {
      words.data()[i] = uint64_t{1} << below(64);
      ASSERT_EQ(kernels().words.find_nonzero(words.data(), n), i);
    }
  }
}

TEST_P(BitKernels, MergeCounters) {
  for (const std::size_t n : lengths()) {
    Words expected_low = random_words(n);
    Words expected_high = random_words(n);
    const Guarded low(expected_low);
    const Guarded high(expected_high);
    const Words other_low = random_words(n);
    const Words other_high = random_words(n);
    kernels().words.merge_counters(low.data(), high.data(), other_low.data(), other_high.data(), n);
    for (uint64_t at = 0; at < n * 64; ++at)
      add_to_counter(expected_low, expected_high, at, counter(other_low, other_high, at));
    ASSERT_EQ(low.all(), expected_low);
    ASSERT_EQ(high.all(), expected_high);
  }
}

TEST_P(BitKernels, SelectCounters) {
  for (const std::size_t n : lengths()) {
    const Words low = random_words(n);
    const Words high = random_words(n);
    const uint64_t least = below(4);
    const uint64_t most = least + below(4);
    Words expected(n);
    for (uint64_t at = 0; at < n * 64; ++at) {
      put_bit(expected, at,
              static_cast<uint64_t>(least <= counter(low, high, at) && counter(low, high, at) <= most));
    }
    const Guarded<uint64_t> out(n);
    kernels().words.select_counters(low.data(), high.data(), n, least, most, out.data());
    ASSERT_EQ(out.all(), expected);
  }
}

TEST_P(BitKernels, BatchesOfPositions) {
  for (const std::size_t n : lengths()) {
    for (const Reach reach : {Reach::cache, Reach::memory}) {
      check_changes<uint32_t>(n, reach);
      check_changes<uint64_t>(n, reach);
      check_queries<uint32_t>(n, reach);
      check_queries<uint64_t>(n, reach);
    }
  }
}

}  // namespace
}  // namespace bitsieve::test
