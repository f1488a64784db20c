// What the kinds of filter have in common: a probe picks one of a number of equal slots.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bitsieve/filter_shape.hpp"

namespace bitsieve {

inline constexpr std::uint64_t max_filter_bits = std::uint64_t{1} << 56;
inline constexpr unsigned max_filter_probes = 64;
/// Its header has the size in bytes as an i32.
inline constexpr std::uint64_t max_parquet_bits = (std::uint64_t{1} << 34) - 256;

constexpr unsigned slot_shift(FilterKind kind) {
  if (FilterShape{.kind = kind}.has_blocks()) return 8;
  return kind == FilterKind::counting ? 2 : 0;
}

/// Of a block, a bit or a counter.
constexpr std::uint64_t slot_bits(FilterKind kind) { return std::uint64_t{1} << slot_shift(kind); }
constexpr std::uint64_t slots_of(const FilterShape& shape) { return shape.bits >> slot_shift(shape.kind); }

/// The bits of a hash that choose its slot.
constexpr std::uint64_t slot_mask(const FilterShape& shape) {
  return shape.kind == FilterKind::parquet ? ~std::uint64_t{UINT32_MAX} : UINT64_MAX;
}

/// Twice the promised rate; for a promise above a third, halfway from there to always being wrong.
constexpr double overfull_rate(const FilterShape& shape) {
  return std::min(2 * shape.rate, (1 + shape.rate) / 2);
}

constexpr bool is_valid(const FilterShape& shape) {
  if (shape.kind == FilterKind::parquet && (shape.probes != 1 || shape.bits > max_parquet_bits)) return false;
  return shape.kind <= FilterKind::parquet && shape.bits > 0 && shape.bits <= max_filter_bits &&
         shape.bits % slot_bits(shape.kind) == 0 && shape.probes > 0 && shape.probes <= max_filter_probes &&
         shape.rate > 0 && shape.rate <= 1;
}

}  // namespace bitsieve
