// The primitives for AVX2. scalar.hpp describes them.
#pragma once

#include <immintrin.h>

#include "kernels/lanes/blocks256.hpp"
#include "kernels/lanes/vector.hpp"

namespace bitsieve::kernels {
namespace {

/// For each choice of four lanes, the 32-bit permutation that moves them to the front.
struct LanePackings {
  alignas(32) uint32_t order[16][8] = {};

  constexpr LanePackings() {
    for (uint32_t chosen = 0; chosen < 16; ++chosen) {
      uint32_t* next = order[chosen];
      for (uint32_t half = 0; half < 8; ++half) {
        if (((chosen >> (half / 2)) & 1) != 0) *next++ = half;
      }
    }
  }
};
inline constexpr LanePackings lane_packings;

/// The same for each choice of eight halves, a byte for each.
struct HalfPackings {
  std::uint8_t order[256][8] = {};

  constexpr HalfPackings() {
    for (unsigned chosen = 0; chosen < 256; ++chosen) {
      std::uint8_t* next = order[chosen];
      for (std::uint8_t half = 0; half < 8; ++half) {
        if (((chosen >> half) & 1) != 0) *next++ = half;
      }
    }
  }
};
inline constexpr HalfPackings half_packings;

struct Native : Vector<xsimd::avx2>, Blocks256 {
  static __m128i load16(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }

  using Vector::load;
  static Words load(const uint32_t* from) { return _mm256_cvtepu32_epi64(load16(from)); }

  static unsigned bits(Mask mask) {
    return static_cast<unsigned>(_mm256_movemask_pd(_mm256_castsi256_pd(mask)));
  }

  static unsigned equal_halves(Words a, Words b) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b))));
  }

  static void store_chosen(uint64_t* to, Words words, unsigned chosen) {
    store(to, _mm256_permutevar8x32_epi32(words, load32(lane_packings.order[chosen])));
  }

  static void store_triples(char* to, const uint32_t* from) {
    const __m256i order = _mm256_broadcastsi128_si256(load16(triple_bytes.order));
    const __m256i packed = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(load32(from), order),
                                                       _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7));
    __builtin_memcpy(to, &packed, sizeof packed);
  }

  static Words min_halves(Words a, Words b) { return _mm256_min_epu32(a, b); }
  static Words max_halves(Words a, Words b) { return _mm256_max_epu32(a, b); }

  static Words shift_left(Words words, Words by) { return _mm256_sllv_epi64(words, by); }
  static Words shift_right(Words words, Words by) { return _mm256_srlv_epi64(words, by); }

  static Words add_pairs(Words a, Words b) {
    return _mm256_permute4x64_epi64(
        _mm256_add_epi64(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)), 0xD8);
  }

  static Words popcount(Words words) {
    const __m256i ones = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0403030203020201, 0x0302020102010100));
    const Words nibble(each_byte(0x0F));
    const __m256i bytes = _mm256_add_epi8(_mm256_shuffle_epi8(ones, words & nibble),
                                          _mm256_shuffle_epi8(ones, (words >> 4) & nibble));
    return _mm256_sad_epu8(bytes, _mm256_setzero_si256());
  }

  static Words multiply_low(Words words, uint32_t factor) { return _mm256_mul_epu32(words, Words(factor)); }
  // One multiply gives both cross products, the lower one negated. Taking that from both halves then clears
  // the lower half and leaves their sum in the upper.
  static Words multiply(Words words, uint64_t factor) {
    const __m256i crossed =
        _mm256_mullo_epi32(words, Words((factor << 32) | (0U - static_cast<uint32_t>(factor >> 32))));
    return _mm256_sub_epi32(_mm256_add_epi32(multiply_low(words, static_cast<uint32_t>(factor)), crossed),
                            _mm256_shuffle_epi32(crossed, 0xA0));
  }
  static Words multiply_own_halves(Words words) { return _mm256_mul_epu32(words, words >> 32); }
  static Words multiply_halves(Words words, uint32_t factor) {
    return _mm256_madd_epi16(words, _mm256_set1_epi32(static_cast<int>(factor)));
  }
  static Words multiply_quarters(Words words, std::uint16_t factor) {
    return _mm256_mullo_epi16(words, _mm256_set1_epi16(static_cast<short>(factor)));
  }
  static Words divide_quarters_by_10(Words words) {
    return _mm256_mulhi_epu16(words, _mm256_set1_epi16(6554));
  }

  static __m256i join_fours(__m256i digits) {
    const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010A));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00010064));
  }
  static Words join_digits(Words digits) {
    const Words fours = join_fours(digits);
    return multiply_low(fours, 10000) + (fours >> 32);
  }

  static __m256i before_every_other(const char* text, const uint32_t* ends) {
    return _mm256_set_m128i(load16(text + ends[2] - 16), load16(text + ends[0] - 16));
  }
  static void load_before(const char* text, const uint32_t* ends, Words& earlier, Words& later) {
    const __m256i even = before_every_other(text, ends);
    const __m256i odd = before_every_other(text, ends + 1);
    earlier = _mm256_unpacklo_epi64(even, odd);
    later = _mm256_unpackhi_epi64(even, odd);
  }

  /// See last_16_digits.
  static Words read_16_digits(const char* text, const uint32_t* ends, Words length, Words& faults) {
    const auto digits = [=](char lane) {
      const __m256i lengths = _mm256_shuffle_epi8(length, _mm256_set1_epi8(static_cast<char>(8 * lane)));
      const __m256i covered = _mm256_cmpgt_epi8(lengths, _mm256_broadcastsi128_si256(load16(bytes_after)));
      return _mm256_and_si256(_mm256_sub_epi8(before_every_other(text, ends + lane), _mm256_set1_epi8('0')),
                              covered);
    };
    const auto excess = [](__m256i bytes) { return _mm256_subs_epu8(bytes, _mm256_set1_epi8(9)); };
    const __m256i even = digits(0);
    const __m256i odd = digits(1);
    // Packing puts even and odd keys back in order. It saturates, so an excess never becomes zero.
    faults = faults | Words(_mm256_packs_epi16(excess(even), excess(odd)));
    const Words eights = _mm256_madd_epi16(_mm256_packus_epi32(join_fours(even), join_fours(odd)),
                                           _mm256_set1_epi32(0x00012710));
    return multiply_low(eights, 100'000'000) + (eights >> 32);
  }

  static uint64_t match(const char* text, char byte) {
    const auto half = [byte](const char* from) -> uint64_t {
      return static_cast<uint32_t>(
          _mm256_movemask_epi8(_mm256_cmpeq_epi8(load32(from), _mm256_set1_epi8(byte))));
    };
    return half(text) | (half(text + 32) << 32);
  }

  /// As append_ones, and twice as fast if no byte has two ones: its exponent as a float then places the one.
  static uint32_t* append_spaced_ones(uint64_t word, uint32_t base, uint32_t* out) {
    const __m256i bytes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<long long>(word)));
    const auto filled = static_cast<unsigned>(
        _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(bytes, _mm256_setzero_si256()))));
    const int count = __builtin_popcountll(word);
    if (count != __builtin_popcount(filled)) return append_ones(word, base, out);
    const __m256i exponents = _mm256_srli_epi32(_mm256_castps_si256(_mm256_cvtepi32_ps(bytes)), 23);
    const __m256i starts = _mm256_add_epi32(_mm256_set1_epi32(static_cast<int>(base - 127)),
                                            _mm256_setr_epi32(0, 8, 16, 24, 32, 40, 48, 56));
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(half_packings.order[filled]));
    const __m256i packed = _mm256_permutevar8x32_epi32(_mm256_add_epi32(exponents, starts), order);
    __builtin_memcpy(out, &packed, sizeof packed);
    return out + count;
  }
};

}  // namespace
}  // namespace bitsieve::kernels
