// Kernels on keys of which only the low three bytes are kept.
#pragma once

#include "kernels/generic/positions.hpp"

namespace bitsieve::kernels {
namespace {

inline uint32_t load_triple(const char* triples, size_t i) {
  uint32_t bytes = 0;
  __builtin_memcpy(&bytes, triples + (3 * i), sizeof bytes);
  return bytes & 0xFFFFFF;
}

inline void pack_triples(const uint32_t* halves, size_t n, char* out) {
  constexpr size_t step = 2 * Native::width;
  size_t i = 0;
  for (; (3 * i) + (4 * step) <= 3 * n; i += step) Native::store_triples(out + (3 * i), halves + i);
  for (; i < n; ++i) __builtin_memcpy(out + (3 * i), halves + i, 3);
}

inline void widen_triples(const char* triples, size_t n, uint64_t base, uint64_t* out) {
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) out[i] = base + load_triple(triples, i);
}

inline void set_triples(const char* triples, size_t n, uint32_t origin, uint64_t* words) {
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) {
    const uint32_t position = load_triple(triples, i) - origin;
    words[position / 64] |= uint64_t{1} << (position % 64);
  }
}

inline void count_triples(const char* triples, size_t n, uint32_t origin, uint64_t* low, uint64_t* high) {
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) {
    const uint32_t position = load_triple(triples, i) - origin;
    count_once(uint64_t{1} << (position % 64), low + (position / 64), high + (position / 64));
  }
}

inline constexpr TripleKernels triple_kernels{
    .pack = pack_triples,
    .widen = widen_triples,
    .set = set_triples,
    .count = count_triples,
};

}  // namespace
}  // namespace bitsieve::kernels
