#pragma once

#include <cstddef>
#include <cstdint>

namespace bitsieve {

/// For the bits from `begin` up to `end`, which is above it: calls partial(word, mask) for the words at the
/// two ends, and whole(first word, words) for those between.
template <class Partial, class Whole>
void split_bit_range(std::uint64_t begin, std::uint64_t end, Partial partial, Whole whole) {
  const std::size_t first = begin / 64;
  const std::size_t last = (end - 1) / 64;
  const std::uint64_t from_begin = ~std::uint64_t{0} << (begin % 64);
  const std::uint64_t up_to_end = ~std::uint64_t{0} >> (63 - ((end - 1) % 64));
  if (first == last) {
    partial(first, from_begin & up_to_end);
    return;
  }
  partial(first, from_begin);
  partial(last, up_to_end);
  whole(first + 1, last - first - 1);
}

}  // namespace bitsieve
