// The kernel that prints decimals: values are cut into groups of eight digits, the groups are spelled a
// register at a time, and a branch-free loop lays them end to end.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

inline constexpr size_t print_stride = 64;
inline constexpr uint64_t group_limit = 100'000'000;

/// The inverse of join_digits. Each step divides by a multiplication that is exact over its range.
template <class L>
WordsOf<L> split_digits(WordsOf<L> value) {
  using Words = WordsOf<L>;
  const Words high_four = L::multiply_low(value, 109'951'163) >> 40;
  const Words fours = high_four | ((value - L::multiply_low(high_four, 10000)) << 32);
  const Words high_two = (L::multiply_halves(fours, 10486) >> 20) & Words(0x0000007F0000007F);
  const Words pairs = high_two | ((fours - L::multiply_halves(high_two, 100)) << 16);
  // In each quarter, tens + (pair - 10 * tens) * 256.
  return (pairs << 8) - L::multiply_quarters(L::divide_quarters_by_10(pairs), (10 * 256) - 1);
}

/// No value is above `bound`.
template <size_t Groups>
void split_groups(const uint64_t* values, size_t n, uint64_t bound,
                  uint64_t (&groups)[Groups][print_stride]) {
  // Lanes have no wide multiply, but below 2^40 dividing by 2^8 leaves 32 bits to divide by 5^8.
  if (Groups == 2 && bound >> 40 == 0) {
    for_lanes(n, [&]<class L>(L, size_t i) {
      const auto value = L::load(values + i);
      const auto high = L::multiply_low(value >> 8, 2'882'303'762) >> 50;
      L::store(groups[0] + i, high);
      L::store(groups[Groups - 1] + i, value - L::multiply_low(high, group_limit));
    });
    return;
  }
  for (size_t i = 0; i < n; ++i) {
    uint64_t rest = values[i];
    for (size_t group = Groups - 1; group > 0; --group) {
      groups[group][i] = rest % group_limit;
      rest /= group_limit;
    }
    groups[0][i] = rest;
  }
}

template <size_t Groups>
char* print_groups(const uint64_t* values, const uint64_t* leads, size_t n, uint64_t bound, char* out) {
  alignas(64) uint64_t words[Groups][print_stride];
  alignas(64) uint64_t lengths[Groups][print_stride];
  split_groups(values, n, bound, words);
  // Short loops, whose rounds the processor can overlap; as one loop this waits on its own long chain.
  for (uint64_t* const group : words) {
    for_lanes(n, [=]<class L>(L, size_t i) { L::store(group + i, split_digits<L>(L::load(group + i))); });
  }
  for_lanes(n, [&]<class L>(L, size_t i) {
    using Words = WordsOf<L>;
    const auto zero = Words(uint64_t{0});
    Words above = zero;
    for (size_t group = 0; group < Groups; ++group) {
      const Words digits = L::load(words[group] + i);
      // The very last digit is printed even when it is a zero.
      const Words marked = group + 1 == Groups ? digits | Words(uint64_t{1} << 56) : digits;
      const Words zeros = L::select(above == zero, L::popcount((marked - Words(1)) & ~marked) >> 3, zero);
      L::store(words[group] + i, L::shift_right(digits | Words(each_byte('0')), zeros << 3));
      L::store(lengths[group] + i, Words(8) - zeros);
      above = above | digits;
    }
  });
  for (size_t i = 0; i < n; ++i) {
    const uint64_t lead = leads[i];
    __builtin_prefetch(out + 512, 1);
    store_word(out, lead);
    out += lead >> 56;
    for (size_t group = 0; group < Groups; ++group) {
      store_word(out, words[group][i]);
      out += lengths[group][i];
    }
  }
  return out;
}

inline char* print_decimals(const uint64_t* values, const uint64_t* leads, size_t n, char* out) {
  for (size_t from = 0; from < n; from += print_stride) {
    const size_t count = n - from < print_stride ? n - from : print_stride;
    const uint64_t bound =
        reduce_lanes(count, 0, [=]<class L>(L, size_t i) { return L::load(values + from + i); }, lane_or);
    if (bound < group_limit) {
      out = print_groups<1>(values + from, leads + from, count, bound, out);
    } else if (bound < group_limit * group_limit) {
      out = print_groups<2>(values + from, leads + from, count, bound, out);
    } else {
      out = print_groups<3>(values + from, leads + from, count, bound, out);
    }
  }
  return out;
}

}  // namespace
}  // namespace bitsieve::kernels
