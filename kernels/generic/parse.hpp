// Kernels that parse and validate keys, one key a lane. Each loads the bytes that lead up to a key's end,
// so that the last digit always sits in the top byte, and blanks out what precedes the key.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

/// Runs parse(lanes, i, length, value), which returns a bit for each lane that it rejects.
template <class Parse>
[[gnu::always_inline]] inline size_t parse_spans(const Spans& spans, uint64_t* values, uint32_t* rejected,
                                                 Parse parse) {
  const Spans local = spans;  // Lets the compiler see that the stores below leave it alone.
  uint32_t* out = rejected;
  for_lanes(local.count, [&]<class L>(L lanes, size_t i) {
    WordsOf<L> value;
    const unsigned bad =
        parse(lanes, local.text, local.ends + i, L::load(local.ends + i) - L::load(local.begins + i), value);
    L::store(values + i, value);
    if (bad != 0) out = L::append_ones(bad, static_cast<uint32_t>(i), out);
  });
  return static_cast<size_t>(out - rejected);
}

/// Ones in the bytes that a key of `length` covers, of the word that ends `skipped` bytes before its end.
template <class L>
WordsOf<L> covered_bytes(WordsOf<L> length, uint64_t skipped) {
  using Words = WordsOf<L>;
  if (skipped != 0) length = L::max_halves(length, Words(skipped)) - Words(skipped);
  return ~L::shift_right(Words(~uint64_t{0}), length << 3);
}

/// The top bit of each byte that is above 9.
template <class Words>
Words non_digits(Words digits) {
  return ((digits + Words(each_byte(0x76))) | digits) & Words(each_byte(0x80));
}

/// The value of the covered bytes of `word`. Adds to `faults` in each lane where one of them is no digit.
template <class L>
WordsOf<L> eight_digits(WordsOf<L> word, WordsOf<L> covered, WordsOf<L>& faults) {
  const auto digits = (word ^ WordsOf<L>(each_byte('0'))) & covered;
  faults = faults | non_digits(digits);
  return L::join_digits(digits);
}

/// The same for each key's last 16 bytes. From a length of 128 on the result means nothing. An instruction
/// set that can keep each key's bytes together saves a quarter of the work.
template <class L>
[[gnu::always_inline]] inline WordsOf<L> last_16_digits(const char* text, const uint32_t* ends,
                                                        WordsOf<L> length, WordsOf<L>& faults) {
  if constexpr (requires { L::read_16_digits(text, ends, length, faults); }) {
    return L::read_16_digits(text, ends, length, faults);
  } else {
    WordsOf<L> earlier;
    WordsOf<L> later;
    L::load_before(text, ends, earlier, later);
    const auto high = eight_digits<L>(earlier, covered_bytes<L>(length, 8), faults);
    return L::multiply_low(high, 100'000'000) + eight_digits<L>(later, covered_bytes<L>(length, 0), faults);
  }
}

template <class L>
[[gnu::always_inline]] inline unsigned parse_decimal_lanes(const char* text, const uint32_t* ends,
                                                           WordsOf<L> length, WordsOf<L>& value) {
  using Words = WordsOf<L>;
  const auto zero = Words(uint64_t{0});
  Words faults = zero;
  value = last_16_digits<L>(text, ends, length, faults);

  // The usual case: every lane has 1 to 16 bytes, all digits.
  if (L::bits((faults | ((length - Words(1)) >> 4)) == zero) == all_lanes<L>) return 0;

  constexpr uint64_t scale = 10'000'000'000'000'000;
  Words earlier;
  Words later;
  L::load_before(text - 16, ends, earlier, later);
  const Words top = eight_digits<L>(later, covered_bytes<L>(length, 16), faults);
  const Words scaled = L::multiply_low(top, scale & 0xFFFFFFFF) + (L::multiply_low(top, scale >> 32) << 32);
  value = value + scaled;
  const unsigned good = lanes_between<L>(length, 1, 24) & lanes_between<L>(top, 0, ~uint64_t{0} / scale) &
                        ~L::bits(value < scaled);
  return (good & L::bits(faults == zero)) ^ all_lanes<L>;
}

// Takes the parts from the last to the first, shifting each out of a 16-byte window in turn.
template <class L>
[[gnu::always_inline]] inline unsigned parse_ipv4_lanes(const char* text, const uint32_t* ends,
                                                        WordsOf<L> length, WordsOf<L>& value) {
  using Words = WordsOf<L>;
  constexpr uint64_t dot = '.' ^ '0';
  const auto zero = Words(uint64_t{0});
  // Dots in place of what precedes the key let the first part end like the others.
  const auto dotted = [&](Words word, uint64_t skipped) {
    const Words covered = covered_bytes<L>(length, skipped);
    return ((word ^ Words(each_byte('0'))) & covered) | (Words(each_byte(dot)) & ~covered);
  };
  Words earlier;
  Words later;
  L::load_before(text, ends, earlier, later);
  earlier = dotted(earlier, 8);
  later = dotted(later, 0);

  unsigned good = all_lanes<L>;
  Words faults = zero;
  Words taken_bits = zero;
  value = zero;
#pragma GCC unroll 4
  for (int part = 0; part < 4; ++part) {
    const auto dot_at = [&](int byte) { return ((later >> (8 * byte)) & Words(0xFF)) == Words(dot); };
    const auto by_digits = [&](uint64_t one, uint64_t two, uint64_t three) {
      return L::select(dot_at(6), Words(one), L::select(dot_at(5), Words(two), Words(three)));
    };
    const Words digits = later & by_digits(0xFFULL << 56, 0xFFFFULL << 48, 0xFFFFFFULL << 40);
    const Words number = L::join_digits(digits);
    faults = faults | non_digits(digits) | (number >> 8);
    good &= (L::bits(dot_at(6)) | L::bits(dot_at(5)) | L::bits(dot_at(4))) &
            ~L::bits(number < by_digits(0, 10, 100));
    value = value | (number << (8 * part));

    const Words step = by_digits(16, 24, 32);
    later = L::shift_left(later, step) | L::shift_right(earlier, Words(64) - step);
    earlier = L::shift_left(earlier, step);
    taken_bits = taken_bits + step;
  }
  return (good & L::bits(faults == zero) & L::bits(taken_bits == (length + Words(1)) << 3)) ^ all_lanes<L>;
}

inline size_t parse_decimals(const Spans& spans, uint64_t* values, uint32_t* rejected) {
  return parse_spans(spans, values, rejected,
                     []<class L>(L, const char* text, const uint32_t* ends, auto length, auto& value) {
                       return parse_decimal_lanes<L>(text, ends, length, value);
                     });
}

inline size_t parse_ipv4(const Spans& spans, uint64_t* values, uint32_t* rejected) {
  return parse_spans(spans, values, rejected,
                     []<class L>(L, const char* text, const uint32_t* ends, auto length, auto& value) {
                       return parse_ipv4_lanes<L>(text, ends, length, value);
                     });
}

}  // namespace
}  // namespace bitsieve::kernels
