// The arithmetic of docs/filter-format.md, written plainly.
#pragma once

#include <array>
#include <cstdint>

#include "bitsieve/filter.hpp"

namespace bitsieve::test {

inline std::string bytes_of(const Filter& filter) {
  std::string bytes;
  filter.save(Output::string(bytes));
  return bytes;
}

}  // namespace bitsieve::test

namespace bitsieve::test::model {

inline constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;

inline std::uint64_t mix(std::uint64_t x) {
  x ^= x >> 30;
  x *= 0xBF58476D1CE4E5B9;
  x ^= x >> 27;
  x *= 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

inline std::uint64_t reduce(std::uint64_t hash, std::uint64_t range) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::uint64_t>(Wide{hash} * range >> 64);
}

/// Counted from the start of the filter.
inline std::array<std::uint64_t, 8> block_bits(std::uint64_t block, std::uint64_t hash) {
  std::array<std::uint64_t, 8> bits{0x47B6137B, 0x44974D91, 0x8824AD5B, 0xA2B7289D,
                                    0x705495C7, 0x2DF1424B, 0x9EFC4947, 0x5C6BFB31};
  for (std::uint64_t j = 0; j < 8; ++j)
    bits[j] = (256 * block) + (32 * j) + (((hash * bits[j]) & 0xFFFFFFFF) >> 27);
  return bits;
}

}  // namespace bitsieve::test::model
