// What reading and writing Roaring's portable format share. docs/stored-sets.md names its specification.
#pragma once

#include <bit>
#include <cstdint>

#include "engine/support/growing.hpp"

namespace bitsieve::roaring {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::uint32_t opening_without_runs = 12346;
inline constexpr std::uint16_t opening_with_runs = 12347;
/// With runs, a stream of fewer containers has no offsets.
inline constexpr std::size_t containers_for_offsets = 4;
inline constexpr std::size_t max_containers = 65536;

inline constexpr std::uint32_t container_values = 65536;
inline constexpr std::size_t container_words = container_values / 64;
inline constexpr std::size_t bitset_bytes = container_values / 8;
inline constexpr std::uint32_t max_array_values = 4096;

/// The values that share all but their low 16 bits.
struct Container {
  /// Those bits, in their place.
  std::uint64_t base;
  std::uint32_t values;
  bool has_runs;
  /// Of its payload.
  std::uint32_t bytes;
};

constexpr std::uint32_t bytes_without_runs(std::uint32_t values) {
  return values <= max_array_values ? 2 * values : std::uint32_t{bitset_bytes};
}
constexpr std::uint32_t bytes_of_runs(std::uint32_t runs) { return 2 + (4 * runs); }

}  // namespace bitsieve::roaring
