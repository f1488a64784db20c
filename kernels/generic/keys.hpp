// Kernels that survey and partition unsorted 64-bit keys.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

template <class L>
struct RunningSummary {
  using Words = WordsOf<L>;
  Words first;
  Words least = first;
  Words most = first;
  Words varying = Words(uint64_t{0});
  unsigned descents = 0;

  /// Of so many registers, which meet in pairs: without AVX-512 a running minimum is a long chain.
  template <size_t Registers>
  [[gnu::always_inline]] void add(const uint64_t* keys) {
    Words low;
    Words high;
    bound<Registers>(keys, low, high);
    least = L::min(least, low);
    most = L::max(most, high);
  }

  template <size_t Registers>
  [[gnu::always_inline]] void bound(const uint64_t* keys, Words& low, Words& high) {
    if constexpr (Registers == 1) {
      low = high = L::load(keys);
      varying = varying | (low ^ first);
      descents |= L::bits(low < L::load(keys - 1));
    } else {
      Words other_low;
      Words other_high;
      bound<Registers / 2>(keys, low, high);
      bound<Registers / 2>(keys + (Registers / 2 * L::width), other_low, other_high);
      low = L::min(low, other_low);
      high = L::max(high, other_high);
    }
  }
};

inline KeySummary summarize(const uint64_t* keys, size_t n) {
  RunningSummary<Native> wide{.first = Native::Words(keys[0])};
  RunningSummary<Scalar> all{.first = keys[0]};
  size_t i = 1;
  for (; i + (4 * Native::width) <= n; i += 4 * Native::width) wide.add<4>(keys + i);
  for (; i + Native::width <= n; i += Native::width) wide.add<1>(keys + i);
  for (; i < n; ++i) all.add<1>(keys + i);
  const auto join_lanes = [](Native::Words words, uint64_t result, auto join) {
    uint64_t lanes[Native::width];
    Native::store(lanes, words);
    for (const uint64_t lane : lanes) result = join(Scalar{}, result, lane);
    return result;
  };
  return {.least = join_lanes(wide.least, all.least, lane_min),
          .most = join_lanes(wide.most, all.most, lane_max),
          .varying_bits = join_lanes(wide.varying, all.varying, lane_or),
          .ascending = (wide.descents | all.descents) == 0};
}

// So few are chosen that a branch costs less than packing every register.
inline size_t sample_keys(const uint64_t* keys, size_t n, uint32_t threshold, uint64_t* out) {
  size_t kept = 0;
  for_lanes(n, [&]<class L>(L, size_t i) {
    using Words = WordsOf<L>;
    const Words key = L::load(keys + i);
    const Words folded = L::multiply_low(key + L::multiply_low(key >> 32, 0x85EBCA6B) + Words(1), 0x9E3779B1);
    const Words hash = L::multiply_low(folded ^ (folded >> 29), 0xC2B2AE35) & Words(0xFFFFFFFF);
    const unsigned chosen = L::bits(hash < Words(threshold));
    if (chosen == 0) return;
    L::store_chosen(out + kept, key, chosen);
    kept += count_chosen<L>(chosen);
  });
  return kept;
}

inline size_t remove_key(uint64_t* keys, size_t n, uint64_t key) {
  return copy_chosen(keys, n, keys, [=]<class L>(L, auto words) {
    return L::bits(words == WordsOf<L>(key)) ^ all_lanes<L>;
  });
}

inline void count_buckets(const uint64_t* keys, size_t n, Buckets buckets, uint32_t* sizes) {
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) ++sizes[(keys[i] >> buckets.shift) - buckets.first];
}

template <class Stored>
void scatter(const uint64_t* keys, size_t n, Buckets buckets, uint32_t* cursors, Stored* out) {
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) {
    const uint64_t key = keys[i];
    Stored* const place = out + cursors[(key >> buckets.shift) - buckets.first]++;
    *place = static_cast<Stored>(key);
    // The hardware cannot follow a thousand streams, and a store that misses holds up those behind it.
    __builtin_prefetch(place + (64 / sizeof(Stored)), 1);
  }
}

inline void widen(const uint32_t* halves, size_t n, uint64_t first, uint64_t* out) {
  for_lanes(n, [=]<class L>(L, size_t i) {
    using Words = WordsOf<L>;
    L::store(out + i, ((L::load(halves + i) - Words(first)) & Words(0xFFFFFFFF)) + Words(first));
  });
}

inline constexpr KeyKernels key_kernels{
    .summarize = summarize,
    .sample = sample_keys,
    .remove = remove_key,
    .count_buckets = count_buckets,
    .scatter_wide = scatter<uint64_t>,
    .scatter_narrow = scatter<uint32_t>,
    .widen = widen,
};

}  // namespace
}  // namespace bitsieve::kernels
