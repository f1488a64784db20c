// The data that a kernel and its peers are both measured on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "kernels/mixing.hpp"

namespace bitsieve::bench {

inline constexpr std::uint64_t large_bits = std::uint64_t{1} << 30;

template <class T>
std::vector<T> random_values(std::size_t count, unsigned bits, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<T> values(count);
  std::ranges::generate(values, [&] { return static_cast<T>(random() >> (64 - bits)); });
  return values;
}

/// Sixteen million positions below 2^30, in random order.
inline const std::vector<std::uint32_t>& large_batch() {
  static const std::vector<std::uint32_t> positions = random_values<std::uint32_t>(std::size_t{1} << 24, 30);
  return positions;
}

/// Positions that set 12% of 2^30 bits: 1 - exp(-0.128).
inline std::vector<std::uint32_t> twelve_percent(std::uint64_t seed) {
  return random_values<std::uint32_t>(large_bits / 1000 * 128, 30, seed);
}

/// A filter at 1% with this many keys, and the keys of one timed batch.
struct BloomLoad {
  std::uint64_t keys;
  std::size_t batch;
};
inline constexpr BloomLoad cached_bloom{.keys = 65'536, .batch = 65'536};         // 87 KB
inline constexpr BloomLoad large_bloom{.keys = 200'000'000, .batch = 4'000'000};  // 265 MB

/// The keys that a load inserts are the even numbers' mixes; a batch has `present_in_8` of them in every 8.
inline std::vector<std::uint64_t> bloom_keys(std::uint64_t first, std::size_t count,
                                             std::uint64_t present_in_8) {
  std::vector<std::uint64_t> keys(count);
  for (std::uint64_t i = 0; i < count; ++i)
    keys[i] = kernels::mixed((2 * (first + i)) + (kernels::mixed(i) % 8 < present_in_8 ? 0 : 1));
  return keys;
}

/// Enough keys to hide the call, and few enough to stay in the second-level cache.
inline constexpr std::size_t cached_keys = 16384;

}  // namespace bitsieve::bench
