// The primitives that xsimd provides alike for every instruction set. scalar.hpp describes them.
#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/lanes/scalar.hpp"

namespace bitsieve::kernels {
namespace {

/// Anything for a word without one.
inline uint64_t lowest_one(uint64_t word) {
#ifdef __BMI__
  return _tzcnt_u64(word);
#else
  return static_cast<uint64_t>(__builtin_ctzll(word | (1ULL << 63)));
#endif
}

/// Where each byte of a list of triples stands in a list of 32-bit values.
struct TripleBytes {
  alignas(64) std::uint8_t order[64] = {};

  constexpr TripleBytes() {
    for (unsigned byte = 0; byte < 48; ++byte) order[byte] = static_cast<std::uint8_t>(byte + (byte / 3));
  }
};
inline constexpr TripleBytes triple_bytes;

/// How many bytes follow each of 16.
inline constexpr char bytes_after[] = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};

template <class Arch>
struct Vector {
  using Words = xsimd::batch<uint64_t, Arch>;
  using Mask = xsimd::batch_bool<uint64_t, Arch>;
  static constexpr size_t width = Words::size;

  static Words load(const uint64_t* from) { return Words::load_unaligned(from); }
  static Words load(const char* from) { return load(reinterpret_cast<const uint64_t*>(from)); }
  static void store(uint64_t* to, Words words) { words.store_unaligned(to); }
  static Words select(Mask mask, Words yes, Words no) { return xsimd::select(mask, yes, no); }
  static Words min(Words a, Words b) { return xsimd::min(a, b); }
  static Words max(Words a, Words b) { return xsimd::max(a, b); }

  // Four at a time: a few wasted stores cost less than a loop whose length the processor cannot predict.
  static uint32_t* append_ones(uint64_t word, uint32_t base, uint32_t* out) {
    uint32_t* const end = out + __builtin_popcountll(word);
    do {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        *out++ = base + static_cast<uint32_t>(lowest_one(word));
        word &= word - 1;
      }
    } while (out < end);
    return end;
  }
};

}  // namespace
}  // namespace bitsieve::kernels
