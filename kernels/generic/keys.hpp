// Kernels that survey and partition unsorted 64-bit keys.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

/// The first index from `from` whose key is below the one before it, or n.
inline size_t find_descent(const uint64_t* keys, size_t from, size_t n) {
  for (; from + Native::width <= n; from += Native::width) {
    const unsigned descents = Native::bits(Native::load(keys + from) < Native::load(keys + from - 1));
    if (descents != 0) return from + static_cast<size_t>(__builtin_ctz(descents));
  }
  while (from < n && keys[from] >= keys[from - 1]) ++from;
  return from;
}

/// Of keys that do not ascend. Registers meet in pairs: without AVX-512 a running minimum is a long chain.
template <class Min, class Max>
KeySummary bound_keys(const uint64_t* keys, size_t n, Min min, Max max) {
  constexpr size_t width = Native::width;
  Native::Words least(keys[0]);
  Native::Words most = least;
  size_t i = 0;
  for (; i + (4 * width) <= n; i += 4 * width) {
    const auto joined = [=](Native::Words running, auto join) {
      const auto pair = [=](size_t at) {
        return join(Native{}, Native::load(keys + at), Native::load(keys + at + width));
      };
      return join(Native{}, running, join(Native{}, pair(i), pair(i + (2 * width))));
    };
    least = joined(least, min);
    most = joined(most, max);
  }
  const auto finished = [=](Native::Words running, auto join) {
    uint64_t lanes[width];
    Native::store(lanes, running);
    uint64_t result = keys[0];
    for (const uint64_t lane : lanes) result = join(Scalar{}, result, lane);
    for (size_t rest = i; rest < n; ++rest) result = join(Scalar{}, result, keys[rest]);
    return result;
  };
  return {.least = finished(least, min), .most = finished(most, max), .ascending = false};
}

inline KeySummary summarize(const uint64_t* keys, size_t n) {
  if (find_descent(keys, 1, n) == n) return {.least = keys[0], .most = keys[n - 1], .ascending = true};
  // Comparing halves is several times cheaper without AVX-512, and exact if the high ones are all alike.
  if ((keys[0] ^ keys[n - 1]) >> 32 == 0) {
    const KeySummary by_halves = bound_keys(
        keys, n, [](auto lanes, auto a, auto b) { return lanes.min_halves(a, b); },
        [](auto lanes, auto a, auto b) { return lanes.max_halves(a, b); });
    if ((by_halves.least ^ by_halves.most) >> 32 == 0) return by_halves;
  }
  return bound_keys(keys, n, lane_min, lane_max);
}

/// Adding one keeps 0, a common key, from being in every sample.
inline uint32_t sampling_hash(uint64_t key) {
  const uint32_t folded = static_cast<uint32_t>(key) + (static_cast<uint32_t>(key >> 32) * 0x85EBCA6B);
  const uint32_t spread = (folded + 1) * 0x9E3779B1;
  return (spread ^ (spread >> 15)) * 0xC2B2AE35;
}

// Most groups have no key to copy. Their test is a plain loop, so that the compiler may use 32-bit lanes.
inline size_t sample_keys(const uint64_t* keys, size_t n, uint32_t threshold, uint64_t* out) {
  constexpr size_t group = 32;
  size_t kept = 0;
  const auto copy_from = [&](size_t from, size_t to) {
    for (size_t i = from; i < to; ++i) {
      out[kept] = keys[i];
      kept += sampling_hash(keys[i]) < threshold ? 1 : 0;
    }
  };
  size_t from = 0;
  for (; from + group <= n; from += group) {
    uint32_t least = ~uint32_t{0};
    for (size_t i = 0; i < group; ++i) {
      const uint32_t hash = sampling_hash(keys[from + i]);
      least = hash < least ? hash : least;
    }
    if (least < threshold) copy_from(from, from + group);
  }
  copy_from(from, n);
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
