// A filter's block as one 256-bit register, for AVX2 and AVX-512 alike. scalar.hpp describes the primitives.
#pragma once

#include <immintrin.h>

#include "kernels/lanes/scalar.hpp"

namespace bitsieve::kernels {
namespace {

struct Blocks256 {
  static __m256i load32(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }

  // Broadcasting from memory is a plain load. From the register that holds the hash it takes two more steps.
  // GCC and clang both let this intrinsic read any type.
  static __m256i salted(const uint64_t& hash) {
    const __m256i low_half = _mm256_castps_si256(_mm256_broadcast_ss(reinterpret_cast<const float*>(&hash)));
    return _mm256_mullo_epi32(low_half, load32(block_salts));
  }
  static __m256i block_bits(const uint64_t& hash) {
    return _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_srli_epi32(salted(hash), 27));
  }
  static void add_bits(uint64_t* block, __m256i bits) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(block), _mm256_or_si256(load32(block), bits));
  }

  static void set_block(const uint64_t& hash, uint64_t* block) { add_bits(block, block_bits(hash)); }
  // Measured: shifting each word's bit up to its sign beats testing against block_bits().
  static bool test_block(const uint64_t& hash, const uint64_t* block) {
    const __m256i to_sign = _mm256_srli_epi32(_mm256_xor_si256(salted(hash), _mm256_set1_epi32(-1)), 27);
    return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_sllv_epi32(load32(block), to_sign))) == 0xFF;
  }
};

}  // namespace
}  // namespace bitsieve::kernels
