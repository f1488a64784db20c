// The data that a kernel and its peers are both measured on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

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

/// Enough keys to hide the call, and few enough to stay in the second-level cache.
inline constexpr std::size_t cached_keys = 16384;

}  // namespace bitsieve::bench
