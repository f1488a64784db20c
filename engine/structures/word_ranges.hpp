#pragma once

#include <algorithm>
#include <cstdint>

namespace bitsieve {

/// Sets the bits from `begin` up to `end`, which is above it.
inline void set_bit_range(std::uint64_t* words, std::uint64_t begin, std::uint64_t end) {
  const std::uint64_t first = begin / 64;
  const std::uint64_t last = (end - 1) / 64;
  const std::uint64_t from_begin = UINT64_MAX << (begin % 64);
  const std::uint64_t until_end = UINT64_MAX >> ((0 - end) % 64);
  words[first] |= first == last ? from_begin & until_end : from_begin;
  if (first == last) return;
  std::fill(words + first + 1, words + last, UINT64_MAX);
  words[last] |= until_end;
}

}  // namespace bitsieve
