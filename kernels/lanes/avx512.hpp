// The primitives for AVX-512 as Ice Lake and Zen 4 have it. scalar.hpp describes them.
#pragma once

#include <immintrin.h>

#include "kernels/lanes/blocks256.hpp"
#include "kernels/lanes/vector.hpp"

namespace bitsieve::kernels {
namespace {

struct Native : Vector<xsimd::avx512bw>, Blocks256 {
  using Vector::load;
  static Words load(const uint32_t* from) { return _mm512_cvtepu32_epi64(_mm256_loadu_epi32(from)); }

  static unsigned bits(Mask mask) { return static_cast<unsigned>(mask.data) & 0xFFU; }
  static unsigned equal_halves(Words a, Words b) { return _mm512_cmpeq_epi32_mask(a, b); }

  // Into a register with merge-masking, then a plain store: the other forms are slow on Zen 4 and 5.
  static void store_chosen(uint64_t* to, Words words, unsigned chosen) {
    store(to, _mm512_mask_compress_epi64(words, static_cast<__mmask8>(chosen), words));
  }

  static void store_triples(char* to, const uint32_t* from) {
    _mm512_storeu_si512(
        to, _mm512_permutexvar_epi8(_mm512_loadu_si512(triple_bytes.order), _mm512_loadu_si512(from)));
  }

  static Words min_halves(Words a, Words b) { return _mm512_min_epu32(a, b); }
  static Words max_halves(Words a, Words b) { return _mm512_max_epu32(a, b); }

  static Words shift_left(Words words, Words by) { return _mm512_sllv_epi64(words, by); }
  static Words shift_right(Words words, Words by) { return _mm512_srlv_epi64(words, by); }
  static Words popcount(Words words) { return _mm512_popcnt_epi64(words); }

  static Words add_pairs(Words a, Words b) {
    const Words even = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
    return _mm512_add_epi64(_mm512_permutex2var_epi64(a, even, b),
                            _mm512_permutex2var_epi64(a, even + Words(1), b));
  }

  static Words multiply_low(Words words, uint32_t factor) { return _mm512_mul_epu32(words, Words(factor)); }
  static Words multiply(Words words, uint64_t factor) { return _mm512_mullo_epi64(words, Words(factor)); }
  static Words multiply_own_halves(Words words) { return _mm512_mul_epu32(words, words >> 32); }
  static Words multiply_halves(Words words, uint32_t factor) {
    return _mm512_madd_epi16(words, _mm512_set1_epi32(static_cast<int>(factor)));
  }
  static Words multiply_quarters(Words words, std::uint16_t factor) {
    return _mm512_mullo_epi16(words, _mm512_set1_epi16(static_cast<short>(factor)));
  }
  static Words divide_quarters_by_10(Words words) {
    return _mm512_mulhi_epu16(words, _mm512_set1_epi16(6554));
  }

  static __m512i join_fours(__m512i digits) {
    const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x010A));
    return _mm512_madd_epi16(pairs, _mm512_set1_epi32(0x00010064));
  }
  static Words join_digits(Words digits) {
    const Words fours = join_fours(digits);
    return multiply_low(fours, 10000) + (fours >> 32);
  }

  // Separate loads beat a gather, which takes about 40 cycles on Zen.
  static __m512i before_every_other(const char* text, const uint32_t* ends) {
    __m512i all = _mm512_castsi128_si512(_mm_loadu_epi8(text + ends[0] - 16));
    all = _mm512_inserti32x4(all, _mm_loadu_epi8(text + ends[2] - 16), 1);
    all = _mm512_inserti32x4(all, _mm_loadu_epi8(text + ends[4] - 16), 2);
    return _mm512_inserti32x4(all, _mm_loadu_epi8(text + ends[6] - 16), 3);
  }
  static void load_before(const char* text, const uint32_t* ends, Words& earlier, Words& later) {
    const __m512i even = before_every_other(text, ends);
    const __m512i odd = before_every_other(text, ends + 1);
    earlier = _mm512_unpacklo_epi64(even, odd);
    later = _mm512_unpackhi_epi64(even, odd);
  }

  /// See last_16_digits.
  static Words read_16_digits(const char* text, const uint32_t* ends, Words length, Words& faults) {
    const auto digits = [=](char lane) {
      const __m512i lengths = _mm512_shuffle_epi8(length, _mm512_set1_epi8(static_cast<char>(8 * lane)));
      const __mmask64 covered =
          _mm512_cmpgt_epi8_mask(lengths, _mm512_broadcast_i32x4(_mm_loadu_epi8(bytes_after)));
      return _mm512_maskz_sub_epi8(covered, before_every_other(text, ends + lane), _mm512_set1_epi8('0'));
    };
    const auto excess = [](__m512i bytes) { return _mm512_subs_epu8(bytes, _mm512_set1_epi8(9)); };
    const __m512i even = digits(0);
    const __m512i odd = digits(1);
    // Packing puts even and odd keys back in order. It saturates, so an excess never becomes zero.
    faults = faults | Words(_mm512_packs_epi16(excess(even), excess(odd)));
    const Words eights = _mm512_madd_epi16(_mm512_packus_epi32(join_fours(even), join_fours(odd)),
                                           _mm512_set1_epi32(0x00012710));
    return multiply_low(eights, 100'000'000) + (eights >> 32);
  }

  /// The bits of two neighbouring lanes, a block in each half.
  static __m512i block_pair_bits(Words hashes, int lane) {
    const __m512i halves =
        _mm512_inserti64x4(_mm512_set1_epi32(2 * lane), _mm256_set1_epi32((2 * lane) + 2), 1);
    const __m512i salts = _mm512_broadcast_i64x4(_mm256_loadu_epi32(block_salts));
    const __m512i products = _mm512_mullo_epi32(_mm512_permutexvar_epi32(halves, hashes), salts);
    return _mm512_sllv_epi32(_mm512_set1_epi32(1), _mm512_srli_epi32(products, 27));
  }
  /// set_block and test_block for all lanes, two blocks at a time. No other instruction set has the room.
  template <class Find>
  static void set_blocks(const uint64_t* hashes, Find find) {
    const Words all = load(hashes);
#pragma GCC unroll 4
    for (int lane = 0; lane < 8; lane += 2) {
      const __m512i pair = block_pair_bits(all, lane);
      add_bits(find(hashes[lane]), _mm512_castsi512_si256(pair));
      add_bits(find(hashes[lane + 1]), _mm512_extracti64x4_epi64(pair, 1));
    }
  }
  template <class Find>
  static void test_blocks(const uint64_t* hashes, Find find, std::uint8_t* out) {
    const Words all = load(hashes);
    const auto found = [=](int lane) {
      const __m512i pair = _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_epi64(find(hashes[lane]))),
                                              _mm256_loadu_epi64(find(hashes[lane + 1])), 1);
      return uint64_t{_mm512_test_epi32_mask(pair, block_pair_bits(all, lane))} << (8 * lane);
    };
    // A byte for each lane; adding one to its low seven bits carries only if all were found.
    const uint64_t bytes = found(0) | found(2) | found(4) | found(6);
    const uint64_t hits = ((((bytes & each_byte(0x7F)) + each_byte(1)) & bytes) >> 7) & each_byte(1);
    __builtin_memcpy(out, &hits, sizeof hits);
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
