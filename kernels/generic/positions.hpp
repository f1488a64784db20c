// Kernels that visit a bitmap at a batch of positions. The visits are scalar: two positions in one word
// would collide in a vector scatter, and the cache misses cost the same either way.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

// Far enough to keep every miss buffer busy for one trip to memory; 32 is 60% slower on Zen 5.
inline constexpr size_t prefetch_distance = 192;

/// Into the second-level cache, which leaves the first level's miss buffers free.
inline void prefetch_word(const uint64_t* word) { __builtin_prefetch(word, 0, 2); }

/// Calls visit(word, bit) for each position, and for a bitmap in memory prefetch(word) some way ahead.
template <class Position, class Prefetch, class Visit>
[[gnu::always_inline]] inline void visit_positions(Reach reach, const Position* positions, size_t n,
                                                   Position origin, Prefetch prefetch, Visit visit) {
  const auto offset = [=](size_t i) -> uint64_t { return static_cast<Position>(positions[i] - origin); };
  const auto visit_at = [&](size_t i) { visit(i, offset(i) / 64, uint64_t{1} << (offset(i) % 64)); };
  size_t i = 0;
  if (reach == Reach::memory) {
    for (size_t ahead = 0; ahead < n && ahead < prefetch_distance; ++ahead) prefetch(offset(ahead) / 64);
    for (; i + prefetch_distance < n; ++i) {
      prefetch(offset(i + prefetch_distance) / 64);
      visit_at(i);
    }
  }
#pragma GCC unroll 4
  for (; i < n; ++i) visit_at(i);
}

template <class Position>
void change_bits(BitOp op, Reach reach, const Position* positions, size_t n, Position origin,
                 uint64_t* words) {
  const auto run = [=](auto visit) {
    visit_positions(reach, positions, n, origin, [=](size_t word) { prefetch_word(words + word); }, visit);
  };
  switch (op) {
    case BitOp::set: run([=](size_t, size_t word, uint64_t bit) { words[word] |= bit; }); break;
    case BitOp::reset:
      run([=](size_t, size_t word, uint64_t bit) {
        uint64_t unused = 0;  // Takes the store in place of an empty word, whose page may be untouched.
        *(words[word] != 0 ? words + word : &unused) &= ~bit;
      });
      break;
    case BitOp::flip: run([=](size_t, size_t word, uint64_t bit) { words[word] ^= bit; }); break;
  }
}

inline void count_once(uint64_t bit, uint64_t* low, uint64_t* high) {
  const uint64_t odd = *low;
  const uint64_t large = *high;
  *low = (odd ^ bit) | (large & bit);
  *high = large | (odd & bit);
}

template <class Position>
void count_positions(Reach reach, const Position* positions, size_t n, Position origin, uint64_t* low,
                     uint64_t* high) {
  visit_positions(
      reach, positions, n, origin,
      [=](size_t word) {
        prefetch_word(low + word);
        prefetch_word(high + word);
      },
      [=](size_t, size_t word, uint64_t bit) { count_once(bit, low + word, high + word); });
}

template <class Position>
void test_bits(Reach reach, const Position* positions, size_t n, const uint64_t* words, std::uint8_t* out) {
  visit_positions(
      reach, positions, n, Position{0}, [=](size_t word) { prefetch_word(words + word); },
      [=](size_t i, size_t word, uint64_t bit) { out[i] = (words[word] & bit) != 0 ? 1 : 0; });
}

template <class Position>
uint64_t largest_position(const Position* positions, size_t n) {
  return reduce_lanes(n, 0, [=]<class L>(L, size_t i) { return L::load(positions + i); }, lane_max);
}

template <class Position>
size_t copy_between(const Position* positions, size_t n, uint64_t least, uint64_t most, uint64_t* out) {
  return copy_chosen(positions, n, out,
                     [=]<class L>(L, auto words) { return lanes_between<L>(words, least, most); });
}

template <class Position>
constexpr PositionKernels<Position> position_kernels{
    .change = change_bits<Position>,
    .count = count_positions<Position>,
    .test = test_bits<Position>,
    .largest = largest_position<Position>,
    .copy_between = copy_between<Position>,
};

}  // namespace
}  // namespace bitsieve::kernels
