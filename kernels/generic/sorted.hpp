// Kernels over sorted keys.
#pragma once

#include "kernels/generic/sort.hpp"

namespace bitsieve::kernels {
namespace {

// Keeps the last of each stretch of equal keys, so that stores stay behind what is still to be read.
inline size_t collapse(uint64_t* keys, size_t n, uint64_t* repeats) {
  if (n == 0) return 0;
  size_t kept = 0;
  for_lanes(n - 1, [&]<class L>(L, size_t i) {
    const auto key = L::load(keys + i);
    const unsigned last = L::bits(key == L::load(keys + i + 1)) ^ all_lanes<L>;
    L::store_chosen(keys + kept, key, last);
    if (repeats != nullptr) L::store_chosen(repeats + kept, L::load(lane_numbers) + WordsOf<L>(i + 1), last);
    kept += count_chosen<L>(last);
  });
  keys[kept] = keys[n - 1];
  if (repeats != nullptr) {
    repeats[kept] = n;
    for (size_t i = kept; i > 0; --i) repeats[i] -= repeats[i - 1];
  }
  return kept + 1;
}

// Compares a register of `a` with a register's worth of `b`, all against all, then moves on from whichever
// ends lower. A key-by-key merge waits for a load at every step.
inline size_t filter_sorted(const uint64_t* a, size_t a_count, const uint64_t* b, size_t b_count, bool common,
                            uint64_t* out) {
  constexpr size_t width = Native::width;
  const unsigned invert = common ? 0 : all_lanes<Native>;
  size_t i = 0;
  size_t j = 0;
  size_t kept = 0;
  unsigned found = 0;
  while (i + width <= a_count && j + width <= b_count) {
    const auto keys = Native::load(a + i);
#pragma GCC unroll 8
    for (size_t lane = 0; lane < width; ++lane) found |= Native::bits(keys == Native::Words(b[j + lane]));
    const uint64_t a_last = a[i + width - 1];
    const uint64_t b_last = b[j + width - 1];
    // NOLINTNEXTLINE(misc-const-correctness): the asm takes it as an output.
    unsigned a_done = 0U - static_cast<unsigned>(a_last <= b_last);
    asm("" : "+r"(a_done));  // Or GCC works out the step in a register that waits for the compares.
    const unsigned chosen = (found ^ invert) & a_done;
    Native::store_chosen(out + kept, keys, chosen);
    kept += count_chosen<Native>(chosen);
    found &= ~a_done;
    i += width & a_done;
    j += width * static_cast<size_t>(b_last <= a_last);
  }
  for (; i < a_count; ++i, found >>= 1) {
    while (j < b_count && b[j] < a[i]) ++j;
    const bool in_b = (found & 1) != 0 || (j < b_count && b[j] == a[i]);
    if (in_b == common) out[kept++] = a[i];
  }
  return kept;
}

inline size_t merge_weighted(const WeightedKeys& first, const WeightedKeys& second, uint64_t* keys,
                             uint64_t* weights) {
  const WeightedKeys a = first;  // Copies, which the stores below cannot be taken to change.
  const WeightedKeys b = second;
  size_t i = 0;
  size_t j = 0;
  size_t n = 0;
  for (; i < a.count && j < b.count; ++n) {
    const uint64_t a_key = a.keys[i];
    const uint64_t b_key = b.keys[j];
    const auto from_a = static_cast<uint64_t>(a_key <= b_key);
    const auto from_b = static_cast<uint64_t>(b_key <= a_key);
    keys[n] = b_key ^ ((a_key ^ b_key) & (0 - from_a));
    weights[n] = (a.weights[i] & (0 - from_a)) + (b.weights[j] & (0 - from_b));
    i += from_a;
    j += from_b;
  }
  const auto append_rest = [&](const WeightedKeys& run, size_t from) {
    for (; from < run.count; ++from, ++n) {
      keys[n] = run.keys[from];
      weights[n] = run.weights[from];
    }
  };
  append_rest(a, i);
  append_rest(b, j);
  return n;
}

inline size_t keep_weights(const WeightedKeys& weighted, uint64_t least, uint64_t most) {
  const WeightedKeys run = weighted;
  size_t kept = 0;
  for_lanes(run.count, [&]<class L>(L, size_t i) {
    const auto weight = L::load(run.weights + i);
    const unsigned chosen = lanes_between<L>(weight, least, most);
    L::store_chosen(run.keys + kept, L::load(run.keys + i), chosen);
    L::store_chosen(run.weights + kept, weight, chosen);
    kept += count_chosen<L>(chosen);
  });
  return kept;
}

inline constexpr SortedKernels sorted_kernels{
    .sort = sort_keys,
    .collapse = collapse,
    .filter = filter_sorted,
    .merge = merge_weighted,
    .keep_weights = keep_weights,
};

}  // namespace
}  // namespace bitsieve::kernels
