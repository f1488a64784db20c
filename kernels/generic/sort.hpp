// The sort. Two counting passes order the keys by a few more of their highest varying bits than their
// number calls for; the rare keys that still share a prefix are then sorted among themselves. A full radix
// sort of 64-bit keys would take three times as many passes.
#pragma once

#include "kernels/generic/keys.hpp"

namespace bitsieve::kernels {
namespace {

inline constexpr size_t insertion_sort_limit = 24;
inline constexpr unsigned max_digit_bits = 11;
inline constexpr unsigned spare_prefix_bits = 5;

inline unsigned bit_width(uint64_t value) {
  return value == 0 ? 0 : 64 - static_cast<unsigned>(__builtin_clzll(value));
}

inline void insertion_sort(uint64_t* keys, size_t n) {
  for (size_t i = 1; i < n; ++i) {
    const uint64_t key = keys[i];
    size_t at = i;
    for (; at > 0 && keys[at - 1] > key; --at) keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

/// Orders the keys by the 2 * digit_bits of (key - least) above `shift`.
[[gnu::noinline]] inline void sort_by_prefix(uint64_t* keys, size_t n, uint64_t* scratch, uint64_t least,
                                             unsigned shift, unsigned digit_bits) {
  uint32_t low_cursors[size_t{1} << max_digit_bits];
  uint32_t high_cursors[size_t{1} << max_digit_bits];
  const size_t digits = size_t{1} << digit_bits;
  const auto low = [=](uint64_t key) { return ((key - least) >> shift) & (digits - 1); };
  const auto high = [=](uint64_t key) { return (key - least) >> (shift + digit_bits); };

  __builtin_memset(low_cursors, 0, digits * sizeof(uint32_t));
  __builtin_memset(high_cursors, 0, digits * sizeof(uint32_t));
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) {
    ++low_cursors[low(keys[i])];
    ++high_cursors[high(keys[i])];
  }
  uint32_t low_total = 0;
  uint32_t high_total = 0;
  for (size_t digit = 0; digit < digits; ++digit) {
    low_total += low_cursors[digit];
    low_cursors[digit] = low_total - low_cursors[digit];
    high_total += high_cursors[digit];
    high_cursors[digit] = high_total - high_cursors[digit];
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) scratch[low_cursors[low(keys[i])]++] = keys[i];
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) keys[high_cursors[high(scratch[i])]++] = scratch[i];
}

/// The keys must not all be equal. Usually the first few already differ in bit 0.
inline unsigned lowest_varying_bit(const uint64_t* keys, size_t n) {
  const auto change = [=]<class L>(L, size_t i) { return L::load(keys + i) ^ WordsOf<L>(keys[0]); };
  uint64_t early = 0;
  for (size_t i = 0; i < n && i < 16; ++i) early |= change(Scalar{}, i);
  if (early % 2 != 0) return 0;
  return static_cast<unsigned>(__builtin_ctzll(reduce_lanes(n, 0, change, lane_or)));
}

// Each level of recursion settles at least 10 bits.
inline void sort_keys(uint64_t* keys, size_t n, uint64_t* scratch) {
  if (n <= insertion_sort_limit) {
    insertion_sort(keys, n);
    return;
  }
  const KeySummary summary = summarize(keys, n);
  if (summary.ascending) return;

  const unsigned top = bit_width(summary.most - summary.least);
  const unsigned bottom = lowest_varying_bit(keys, n);
  const uint64_t wanted = Scalar::min(top - bottom, bit_width(n) + spare_prefix_bits);
  const auto digit_bits = static_cast<unsigned>(Scalar::min((wanted + 1) / 2, max_digit_bits));
  const unsigned shift = top > 2 * digit_bits ? top - (2 * digit_bits) : 0;
  sort_by_prefix(keys, n, scratch, summary.least, shift, digit_bits);
  if (shift <= bottom) return;

  const auto prefix = [&](size_t i) { return (keys[i] - summary.least) >> shift; };
  for (size_t end = find_descent(keys, 1, n); end < n; end = find_descent(keys, end, n)) {
    const uint64_t shared = prefix(end);
    size_t begin = end - 1;
    while (begin > 0 && prefix(begin - 1) == shared) --begin;
    while (end < n && prefix(end) == shared) ++end;
    sort_keys(keys + begin, end - begin, scratch);
  }
}

}  // namespace
}  // namespace bitsieve::kernels
