// The primitives for AVX-512 as Ice Lake and Zen 4 have it. scalar.hpp describes them.
#pragma once

#include <immintrin.h>

#include "kernels/lanes/vector.hpp"

namespace bitsieve::kernels {
namespace {

struct Native : Vector<xsimd::avx512bw> {
  using Vector::load;
  static Words load(const uint32_t* from) { return _mm512_cvtepu32_epi64(_mm256_loadu_epi32(from)); }

  static unsigned bits(Mask mask) { return static_cast<unsigned>(mask.data) & 0xFFU; }

  // Into a register with merge-masking, then a plain store: the other forms are slow on Zen 4 and 5.
  static void store_chosen(uint64_t* to, Words words, unsigned chosen) {
    store(to, _mm512_mask_compress_epi64(words, static_cast<__mmask8>(chosen), words));
  }

  static Words shift_left(Words words, Words by) { return _mm512_sllv_epi64(words, by); }
  static Words shift_right(Words words, Words by) { return _mm512_srlv_epi64(words, by); }
  static Words popcount(Words words) { return _mm512_popcnt_epi64(words); }

  static Words multiply_low(Words words, uint32_t factor) { return _mm512_mul_epu32(words, Words(factor)); }
  static Words multiply_halves(Words words, uint32_t factor) {
    return _mm512_madd_epi16(words, _mm512_set1_epi32(static_cast<int>(factor)));
  }
  static Words multiply_quarters(Words words, std::uint16_t factor) {
    return _mm512_mullo_epi16(words, _mm512_set1_epi16(static_cast<short>(factor)));
  }
  static Words divide_quarters_by_10(Words words) {
    return _mm512_mulhi_epu16(words, _mm512_set1_epi16(6554));
  }

  static Words join_digits(Words digits) {
    const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x010A));
    const Words fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(0x00010064));
    return multiply_low(fours, 10000) + (fours >> 32);
  }

  // Separate loads beat a gather, which takes about 40 cycles on Zen.
  static void load_before(const char* text, const uint32_t* ends, Words& earlier, Words& later) {
    const auto every_other = [text](const uint32_t* end) {
      __m512i all = _mm512_castsi128_si512(_mm_loadu_epi8(text + end[0] - 16));
      all = _mm512_inserti32x4(all, _mm_loadu_epi8(text + end[2] - 16), 1);
      all = _mm512_inserti32x4(all, _mm_loadu_epi8(text + end[4] - 16), 2);
      return _mm512_inserti32x4(all, _mm_loadu_epi8(text + end[6] - 16), 3);
    };
    const __m512i even = every_other(ends);
    const __m512i odd = every_other(ends + 1);
    earlier = _mm512_unpacklo_epi64(even, odd);
    later = _mm512_unpackhi_epi64(even, odd);
  }

  static uint64_t match(const char* text, char byte) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(text), _mm512_set1_epi8(byte));
  }

  static uint32_t* append_ones(uint64_t word, uint32_t base, uint32_t* out) {
    const __m512i offsets =
        _mm512_set_epi64(0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
                         0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    const __m512i bases = _mm512_set1_epi32(static_cast<int>(base));
    __m512i ones = _mm512_mask_compress_epi8(offsets, word, offsets);
    uint32_t* const end = out + __builtin_popcountll(word);
    do {
      _mm512_storeu_si512(out, _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(ones)), bases));
      ones = _mm512_alignr_epi32(ones, ones, 4);
      out += 16;
    } while (out < end);
    return end;
  }
};

}  // namespace
}  // namespace bitsieve::kernels
