// The primitives that the generic kernels are written over, for one 64-bit lane. Every other instruction
// set offers the same members, and uses these for the elements that do not fill a register. They also have
// add_pairs(a, b): the sums of neighbouring lanes, first a's and then b's.
//
// Everything under lanes/ and generic/ has internal linkage and calls nothing in the standard library:
// the linker keeps one copy of each inline function, and might keep the one compiled for AVX-512.
#pragma once

#include "kernels/kernels.hpp"

namespace bitsieve::kernels {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "the text kernels read bytes as little-endian words");

inline uint64_t load_word(const char* bytes) {
  uint64_t word = 0;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

inline void store_word(char* bytes, uint64_t word) { __builtin_memcpy(bytes, &word, sizeof word); }

constexpr uint64_t each_byte(unsigned char byte) { return 0x0101010101010101ULL * byte; }

/// Word j of a block gets the bit that the top 5 bits of hash * block_salts[j] name. Parquet uses the same.
alignas(32) inline constexpr uint32_t block_salts[] = {0x47B6137B, 0x44974D91, 0x8824AD5B, 0xA2B7289D,
                                                       0x705495C7, 0x2DF1424B, 0x9EFC4947, 0x5C6BFB31};

struct Scalar {
  using Words = uint64_t;
  static constexpr size_t width = 1;

  static Words load(const uint64_t* from) { return *from; }
  static Words load(const uint32_t* from) { return *from; }
  static Words load(const char* from) { return load_word(from); }
  static void store(uint64_t* to, Words words) { *to = words; }

  /// One bit for each lane of a comparison.
  static unsigned bits(bool mask) { return mask ? 1 : 0; }
  /// One bit for each half of each lane.
  static unsigned equal_halves(Words a, Words b) {
    return bits(static_cast<uint32_t>(a ^ b) == 0) | (bits((a ^ b) >> 32 == 0) << 1);
  }
  static Words select(bool mask, Words yes, Words no) { return mask ? yes : no; }
  static Words min(Words a, Words b) { return b < a ? b : a; }
  static Words max(Words a, Words b) { return a < b ? b : a; }
  /// The same for each half of each lane by itself.
  static Words min_halves(Words a, Words b) {
    return (min(a >> 32, b >> 32) << 32) | (min(a << 32, b << 32) >> 32);
  }
  static Words max_halves(Words a, Words b) {
    return (max(a >> 32, b >> 32) << 32) | (max(a << 32, b << 32) >> 32);
  }

  /// Stores the lanes named by `chosen` side by side, and anything in the rest of a register's width.
  static void store_chosen(uint64_t* to, Words words, unsigned /*chosen*/) { *to = words; }

  /// Stores the low three bytes of two values a lane, and anything in the rest of a register's width.
  static void store_triples(char* to, const uint32_t* from) {
    store_word(to, (from[0] & 0xFFFFFF) | (uint64_t{from[1]} << 24));
  }

  /// Shifts by 64 or more give zero.
  static Words shift_left(Words words, Words by) { return by < 64 ? words << by : 0; }
  static Words shift_right(Words words, Words by) { return by < 64 ? words >> by : 0; }

  static Words popcount(Words words) {
    words -= (words >> 1) & each_byte(0x55);
    words = (words & each_byte(0x33)) + ((words >> 2) & each_byte(0x33));
    return (((words + (words >> 4)) & each_byte(0x0F)) * each_byte(1)) >> 56;
  }

  static Words multiply(Words words, uint64_t factor) { return words * factor; }
  /// The low half of each lane times `factor`.
  static Words multiply_low(Words words, uint32_t factor) { return (words & 0xFFFFFFFF) * factor; }
  static Words multiply_own_halves(Words words) { return (words & 0xFFFFFFFF) * (words >> 32); }
  /// Each half of each lane times `factor`, all below 2^15.
  static Words multiply_halves(Words words, uint32_t factor) { return words * factor; }
  /// Each quarter of each lane times `factor`; the products must fit their quarters.
  static Words multiply_quarters(Words words, std::uint16_t factor) { return words * factor; }
  /// For quarters below 100.
  static Words divide_quarters_by_10(Words words) { return ((words * 103) >> 10) & 0x000F000F000F000F; }

  /// The value of eight digits from 0 to 9, one a byte, the lowest byte counting most.
  static Words join_digits(Words digits) {
    const Words pairs = ((digits * 10) + (digits >> 8)) & 0x00FF00FF00FF00FF;
    const Words fours = ((pairs * 100) + (pairs >> 16)) & 0x0000FFFF0000FFFF;
    return multiply_low(fours, 10000) + (fours >> 32);
  }

  /// For each lane, the 16 bytes before text + ends[lane], as two words.
  static void load_before(const char* text, const uint32_t* ends, Words& earlier, Words& later) {
    earlier = load_word(text + *ends - 16);
    later = load_word(text + *ends - 8);
  }

  /// A bit for each of 64 bytes that equals `byte`.
  static uint64_t match(const char* text, char byte) {
    uint64_t found = 0;
    for (size_t at = 0; at < 64; at += 8) {
      const uint64_t other = load_word(text + at) ^ each_byte(static_cast<unsigned char>(byte));
      const uint64_t equal = ~(((other & each_byte(0x7F)) + each_byte(0x7F)) | other) & each_byte(0x80);
      found |= ((equal * 0x0002040810204081) >> 56) << at;
    }
    return found;
  }

  static uint64_t block_bits(uint64_t hash, size_t word) {
    const auto bit = [=](size_t half) {
      return uint64_t{1} << ((static_cast<uint32_t>(hash) * block_salts[half]) >> 27);
    };
    return bit(2 * word) | (bit((2 * word) + 1) << 32);
  }
  /// Sets, or tests, the bits of one hash in one block.
  static void set_block(const uint64_t& hash, uint64_t* block) {
    for (size_t i = 0; i < block_words; ++i) block[i] |= block_bits(hash, i);
  }
  static bool test_block(const uint64_t& hash, const uint64_t* block) {
    uint64_t missing = 0;
    for (size_t i = 0; i < block_words; ++i) missing |= block_bits(hash, i) & ~block[i];
    return missing == 0;
  }

  /// Writes base + the position of each one in `word`, with slack, and returns the end.
  static uint32_t* append_ones(uint64_t word, uint32_t base, uint32_t* out) {
    for (; word != 0; word &= word - 1) *out++ = base + static_cast<uint32_t>(__builtin_ctzll(word));
    return out;
  }
};

}  // namespace
}  // namespace bitsieve::kernels
