// The kernel that divides a table's rows into cells. It takes every other quote to open a cell, and checks
// that the bytes around each quote bear that out.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

inline uint64_t running_parity(uint64_t bits) {
#pragma GCC unroll 6
  for (unsigned by = 1; by < 64; by *= 2) bits ^= bits << by;
  return bits;
}

/// Marks the byte after each marked one, from one word to the next.
class Successors {
 public:
  explicit Successors(uint64_t of_last_word = 0) : last_(of_last_word) {}

  uint64_t of(uint64_t marks) {
    const uint64_t after = (marks << 1) | (last_ >> 63);
    last_ = marks;
    return after;
  }

 private:
  uint64_t last_;
};

inline FoundRows find_cells(const char* text, uint32_t from, uint32_t to, CellRules rules, uint32_t* stops,
                            uint32_t* last_stops) {
  const auto all_if = [](bool wanted) { return wanted ? ~uint64_t{0} : 0; };
  uint64_t stops_in[max_table_piece / 64];
  uint64_t ends_in[max_table_piece / 64];
  uint32_t words = 0;
  Successors after_border(~uint64_t{0});
  Successors after_close;
  Successors after_closing_return;
  uint64_t within = 0;
  uint64_t faults = 0;
  for (uint32_t at = 0; at < to - from && faults == 0; at += 64, ++words) {
    const char* const here = text + from + at;
    const uint64_t line_ends = Native::match(here, rules.line_end);
    const uint64_t breaks = line_ends | Native::match(here, rules.delimiter);
    const uint64_t quotes = Native::match(here, '"') & all_if(rules.quotes);
    const uint64_t returns = Native::match(here, '\r') & all_if(rules.crlf);
    within = running_parity(quotes) ^ (0 - (within >> 63));

    const uint64_t closed = after_close.of(quotes & ~within);
    faults = (quotes & within & ~after_border.of(breaks | quotes)) | (closed & ~(breaks | quotes | returns)) |
             (after_closing_return.of(closed & returns) & ~line_ends) |
             (line_ends & within & all_if(!rules.quoted_line_ends));
    const uint64_t present = ~Scalar::shift_left(~uint64_t{0}, to - from - at);
    faults &= present;
    const uint64_t trusted = ~within & present & ~faults & (faults - 1);

    stops_in[words] = breaks & trusted;
    ends_in[words] = line_ends & trusted;
  }

  // Short loops, whose rounds the processor can overlap.
  uint32_t stops_before[max_table_piece / 64];
  uint32_t* stops_end = stops;
  uint32_t* rows_end = last_stops;
  for (uint32_t word = 0; word < words; ++word) {
    stops_before[word] = static_cast<uint32_t>(stops_end - stops);
    stops_end = Native::append_ones(stops_in[word], from + (64 * word), stops_end);
    rows_end = Native::append_ones(ends_in[word], 64 * word, rows_end);
  }
  for (uint32_t* row = last_stops; row < rows_end; ++row) {
    const uint64_t earlier = stops_in[*row / 64] & ((uint64_t{1} << (*row % 64)) - 1);
    *row = stops_before[*row / 64] + static_cast<uint32_t>(Scalar::popcount(earlier));
  }
  return {.count = static_cast<size_t>(rows_end - last_stops), .met_stray_quote = faults != 0};
}

}  // namespace
}  // namespace bitsieve::kernels
