#pragma once

#include <cstdint>
#include <string>

namespace bitsieve {

/// The most of a row that a message shows.
inline constexpr std::size_t shown_row_bytes = 60;

/// What became of the rows in a stretch of text.
struct RowReport {
  std::uint64_t rows = 0;
  std::uint64_t invalid = 0;
  /// Where the first invalid row begins in the text, and what is wrong with it.
  std::uint32_t fault_offset = 0;
  std::string fault;
  /// The rows that a job passes on, and their number.
  std::string printed;
  std::uint64_t results = 0;

  /// Returns whether this is the first so far, in which case the caller sets `fault`.
  bool add_invalid(std::uint32_t offset) {
    if (invalid++ > 0 && offset >= fault_offset) return false;
    fault_offset = offset;
    return true;
  }

  /// Keeps the memory of `printed`.
  void clear() {
    rows = invalid = results = 0;
    printed.clear();
  }
};

}  // namespace bitsieve
