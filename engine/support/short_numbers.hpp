// Numbers in as few two-byte units as they need, fifteen bits to each, lowest first. With seven bits to a
// byte, the lengths of keys would make the branch hard to predict.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/support/unaligned.hpp"

namespace bitsieve {

inline constexpr std::size_t max_number_bytes = 10;
/// In every unit of a number but the last.
inline constexpr std::uint16_t more_units = 0x8000;

/// Returns the end.
inline char* put_number(std::uint64_t number, char* out) {
  for (;; number >>= 15) {
    store(out, static_cast<std::uint16_t>(number < more_units ? number : number | more_units));
    out += 2;
    if (number < more_units) return out;
  }
}

/// Nullopt if it has more units than a number can.
template <class NextUnit>
std::optional<std::uint64_t> take_number(const NextUnit& next_unit) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 15) {
    const std::uint16_t unit = next_unit();
    number |= std::uint64_t{unit & 0x7FFFU} << shift;
    if (unit < more_units) return number;
  }
  return std::nullopt;
}

}  // namespace bitsieve
