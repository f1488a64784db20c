// What the kinds of filter have in common: a probe picks one of a number of equal slots.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bitsieve/filter_shape.hpp"

namespace bitsieve {

inline constexpr std::uint64_t max_filter_bits = std::uint64_t{1} << 56;
inline constexpr unsigned max_filter_probes = 64;

constexpr unsigned slot_shift(FilterKind kind) {
  if (kind == FilterKind::blocked) return 8;
  return kind == FilterKind::counting ? 2 : 0;
}

/// Of a block, a bit or a counter.
constexpr std::uint64_t slot_bits(FilterKind kind) { return std::uint64_t{1} << slot_shift(kind); }
constexpr std::uint64_t slots_of(const FilterShape& shape) { return shape.bits >> slot_shift(shape.kind); }

/// Twice the promised rate; for a promise above a third, halfway from there to always being wrong.
constexpr double overfull_rate(const FilterShape& shape) {
  return std::min(2 * shape.rate, (1 + shape.rate) / 2);
}

constexpr bool is_valid(const FilterShape& shape) {
  return shape.kind <= FilterKind::counting && shape.bits > 0 && shape.bits <= max_filter_bits &&
         shape.bits % slot_bits(shape.kind) == 0 && shape.probes > 0 && shape.probes <= max_filter_probes &&
         shape.rate > 0 && shape.rate <= 1;
}

}  // namespace bitsieve
