// The primitives for 64-bit Arm. scalar.hpp describes them.
#pragma once

#include <arm_neon.h>

#include "kernels/lanes/vector.hpp"

namespace bitsieve::kernels {
namespace {

struct Native : Vector<xsimd::neon64> {
  static uint8x16_t load16(const void* from) { return vld1q_u8(static_cast<const std::uint8_t*>(from)); }

  using Vector::load;
  static Words load(const uint32_t* from) { return vmovl_u32(vld1_u32(from)); }

  static unsigned bits(Mask mask) {
    return static_cast<unsigned>(vaddvq_u64(vandq_u64(mask, uint64x2_t{1, 2})));
  }

  static unsigned equal_halves(Words a, Words b) {
    const uint32x4_t equal = vceqq_u32(vreinterpretq_u32_u64(a), vreinterpretq_u32_u64(b));
    return vaddvq_u32(vandq_u32(equal, uint32x4_t{1, 2, 4, 8}));
  }

  static void store_chosen(uint64_t* to, Words words, unsigned chosen) {
    const uint64_t second = vgetq_lane_u64(words, 1);
    to[0] = (chosen & 1) != 0 ? vgetq_lane_u64(words, 0) : second;
    to[1] = second;
  }

  static void store_triples(char* to, const uint32_t* from) {
    const uint8x16_t packed = vqtbl1q_u8(load16(from), load16(triple_bytes.order));
    __builtin_memcpy(to, &packed, sizeof packed);
  }

  static Words min_halves(Words a, Words b) {
    return vreinterpretq_u64_u32(vminq_u32(vreinterpretq_u32_u64(a), vreinterpretq_u32_u64(b)));
  }
  static Words max_halves(Words a, Words b) {
    return vreinterpretq_u64_u32(vmaxq_u32(vreinterpretq_u32_u64(a), vreinterpretq_u32_u64(b)));
  }

  // The instruction reads only the count's low byte, as a signed number.
  static int64x2_t shift_count(Words by) {
    return vreinterpretq_s64_u64(select(by < Words(64), by, Words(64)));
  }
  static Words shift_left(Words words, Words by) { return vshlq_u64(words, shift_count(by)); }
  static Words shift_right(Words words, Words by) { return vshlq_u64(words, vnegq_s64(shift_count(by))); }

  static Words add_pairs(Words a, Words b) { return vpaddq_u64(a, b); }

  static Words popcount(Words words) {
    return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(words)))));
  }

  static Words multiply_low(Words words, uint32_t factor) { return vmull_n_u32(vmovn_u64(words), factor); }
  static Words multiply(Words words, uint64_t factor) {
    const auto low = static_cast<uint32_t>(factor);
    const Words crossed =
        multiply_low(words >> 32, low) + multiply_low(words, static_cast<uint32_t>(factor >> 32));
    return multiply_low(words, low) + (crossed << 32);
  }
  static Words multiply_own_halves(Words words) {
    return vmull_u32(vmovn_u64(words), vshrn_n_u64(words, 32));
  }
  static Words multiply_halves(Words words, uint32_t factor) {
    return vreinterpretq_u64_u32(vmulq_n_u32(vreinterpretq_u32_u64(words), factor));
  }
  static Words multiply_quarters(Words words, std::uint16_t factor) {
    return vreinterpretq_u64_u16(vmulq_n_u16(vreinterpretq_u16_u64(words), factor));
  }
  static Words divide_quarters_by_10(Words words) {
    return vreinterpretq_u64_u16(vshrq_n_u16(vmulq_n_u16(vreinterpretq_u16_u64(words), 103), 10));
  }

  static Words join_digits(Words digits) {
    const uint16x8_t pairs = vshrq_n_u16(vmulq_n_u16(vreinterpretq_u16_u64(digits), (10 << 8) + 1), 8);
    const Words fours =
        vreinterpretq_u64_u32(vshrq_n_u32(vmulq_n_u32(vreinterpretq_u32_u16(pairs), (100 << 16) + 1), 16));
    return multiply_low(fours, 10000) + (fours >> 32);
  }

  static void load_before(const char* text, const uint32_t* ends, Words& earlier, Words& later) {
    const uint64x2_t first = vreinterpretq_u64_u8(load16(text + ends[0] - 16));
    const uint64x2_t second = vreinterpretq_u64_u8(load16(text + ends[1] - 16));
    earlier = vzip1q_u64(first, second);
    later = vzip2q_u64(first, second);
  }

  static Words block_bits(uint64_t hash, size_t half) {
    const uint32x4_t products = vmulq_n_u32(vld1q_u32(block_salts + (4 * half)), static_cast<uint32_t>(hash));
    return vreinterpretq_u64_u32(vshlq_u32(vdupq_n_u32(1), vreinterpretq_s32_u32(vshrq_n_u32(products, 27))));
  }
  static void set_block(const uint64_t& hash, uint64_t* block) {
    store(block, load(block) | block_bits(hash, 0));
    store(block + 2, load(block + 2) | block_bits(hash, 1));
  }
  static bool test_block(const uint64_t& hash, const uint64_t* block) {
    const Words missing = (block_bits(hash, 0) & ~load(block)) | (block_bits(hash, 1) & ~load(block + 2));
    return vmaxvq_u32(vreinterpretq_u32_u64(missing)) == 0;
  }

  static uint64_t match(const char* text, char byte) {
    const auto quarter = [byte](const char* from) {
      const uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
      return vandq_u8(vceqq_u8(load16(from), vdupq_n_u8(static_cast<std::uint8_t>(byte))), places);
    };
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(quarter(text), quarter(text + 16)),
                                      vpaddq_u8(quarter(text + 32), quarter(text + 48)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  }
};

}  // namespace
}  // namespace bitsieve::kernels
