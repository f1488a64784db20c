// Kernels that take keys to a filter's slots. docs/filter-format.md defines each step in scalar terms.
#pragma once

#include "kernels/lanes/native.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve::kernels {
namespace {

inline void mix(const uint64_t* values, size_t n, uint64_t offset, uint64_t* out) {
  for_lanes(n, [=]<class L>(L, size_t i) {
    L::store(out + i, Mixer<L>::whole(L::load(values + i) + WordsOf<L>(offset)));
  });
}

inline void reduce(const uint64_t* hashes, size_t n, uint64_t range, uint64_t* out) {
  if (range >> 32 != 0) {
    for (size_t i = 0; i < n; ++i) out[i] = reduced(hashes[i], range);
    return;
  }
  const auto factor = static_cast<uint32_t>(range);
  for_lanes(n, [=]<class L>(L, size_t i) {
    const auto hash = L::load(hashes + i);
    L::store(out + i, (L::multiply_low(hash >> 32, factor) + (L::multiply_low(hash, factor) >> 32)) >> 32);
  });
}

}  // namespace
}  // namespace bitsieve::kernels
