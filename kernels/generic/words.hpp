// Kernels that stream over the words of bitmaps.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

// xsimd's bitwise_andnot swaps its operands between versions, hence a & ~b.
template <class Body>
[[gnu::always_inline]] inline auto with_word_op(WordOp op, Body body) {
  switch (op) {
    case WordOp::both: return body([](auto a, auto b) { return a & b; });
    case WordOp::either: return body([](auto a, auto b) { return a | b; });
    case WordOp::differ: return body([](auto a, auto b) { return a ^ b; });
    case WordOp::first_only: break;
  }
  return body([](auto a, auto b) { return a & ~b; });
}

inline void combine(WordOp op, const uint64_t* a, const uint64_t* b, size_t n, uint64_t* out) {
  with_word_op(op, [=](auto apply) {
    for_lanes(n, [=]<class L>(L, size_t i) { L::store(out + i, apply(L::load(a + i), L::load(b + i))); });
  });
}

inline uint64_t combine_count(WordOp op, const uint64_t* a, const uint64_t* b, size_t n) {
  return with_word_op(op, [=](auto apply) {
    return reduce_lanes(
        n, 0, [=]<class L>(L, size_t i) { return L::popcount(apply(L::load(a + i), L::load(b + i))); },
        lane_sum);
  });
}

inline uint64_t count_ones(const uint64_t* words, size_t n) {
  return reduce_lanes(n, 0, [=]<class L>(L, size_t i) { return L::popcount(L::load(words + i)); }, lane_sum);
}

template <class Lanes>
unsigned nonzero_lanes(WordsOf<Lanes> words) {
  return Lanes::bits(words == WordsOf<Lanes>(uint64_t{0})) ^ all_lanes<Lanes>;
}

inline size_t find_nonzero(const uint64_t* words, size_t n) {
  size_t i = 0;
  while (i + Native::width <= n && nonzero_lanes<Native>(Native::load(words + i)) == 0) i += Native::width;
  while (i < n && words[i] == 0) ++i;
  return i;
}

// Two passes, so that sparse bitmaps pay neither for their empty words nor for branching around them.
inline size_t list_ones(const uint64_t* words, size_t n, uint32_t* out) {
  constexpr size_t stride = 256;
  uint64_t filled[stride];
  uint32_t* end = out;
  for (size_t from = 0; from < n; from += stride) {
    size_t count = 0;
    for_lanes(n - from < stride ? n - from : stride, [&]<class L>(L, size_t i) {
      const unsigned chosen = nonzero_lanes<L>(L::load(words + from + i));
      L::store_chosen(filled + count, L::load(lane_numbers) + WordsOf<L>(from + i), chosen);
      count += count_chosen<L>(chosen);
    });
    for (size_t i = 0; i < count; ++i) {
      end = Native::append_ones(words[filled[i]], static_cast<uint32_t>(filled[i] * 64), end);
    }
  }
  return static_cast<size_t>(end - out);
}

inline void merge_counters(uint64_t* low, uint64_t* high, const uint64_t* other_low,
                           const uint64_t* other_high, size_t n) {
  for_lanes(n, [=]<class L>(L, size_t i) {
    const auto low_a = L::load(low + i);
    const auto low_b = L::load(other_low + i);
    const auto high_a = L::load(high + i);
    const auto high_b = L::load(other_high + i);
    const auto carry = low_a & low_b;
    const auto past_three = (high_a & high_b) | ((high_a | high_b) & carry);
    L::store(low + i, (low_a ^ low_b) | past_three);
    L::store(high + i, high_a | high_b | carry);
  });
}

inline void select_counters(const uint64_t* low, const uint64_t* high, size_t n, uint64_t least,
                            uint64_t most, uint64_t* out) {
  const auto wanted = [=](uint64_t value) { return least <= value && value <= most ? ~uint64_t{0} : 0; };
  const uint64_t if_value[] = {wanted(0), wanted(1), wanted(2), wanted(3)};
  for_lanes(n, [&]<class L>(L, size_t i) {
    using Words = WordsOf<L>;
    const auto odd = L::load(low + i);
    const auto large = L::load(high + i);
    const auto if_small = (odd & Words(if_value[1])) | (~odd & Words(if_value[0]));
    const auto if_large = (odd & Words(if_value[3])) | (~odd & Words(if_value[2]));
    L::store(out + i, (large & if_large) | (~large & if_small));
  });
}

inline void count_bits(const uint64_t* words, size_t n, uint64_t* counters) {
  using Words = Native::Words;
  for (size_t i = 0; i < n; ++i, counters += 64) {
    Words bits = Native::shift_right(Words(words[i]), Native::load(lane_numbers));
    for (size_t at = 0; at < 64; at += Native::width, bits = bits >> int{Native::width})
      Native::store(counters + at, Native::load(counters + at) + (bits & Words(1)));
  }
}

inline constexpr WordKernels word_kernels{
    .combine = combine,
    .combine_count = combine_count,
    .count_ones = count_ones,
    .find_nonzero = find_nonzero,
    .list_ones = list_ones,
    .merge_counters = merge_counters,
    .count_bits = count_bits,
    .select_counters = select_counters,
};

}  // namespace
}  // namespace bitsieve::kernels
