#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace bitsieve {

/// The most of a row that a message shows.
inline constexpr std::size_t shown_row_bytes = 60;

/// What became of the rows in a stretch of text.
struct RowReport {
  std::uint64_t rows = 0;
  std::uint64_t without_key = 0;
  std::uint64_t invalid = 0;
  /// Where the first invalid row begins in the text, and what is wrong with it.
  std::uint32_t fault_offset = 0;
  std::string fault;

  /// Returns whether this is the first so far, in which case the caller sets `fault`.
  bool add_invalid(std::uint32_t offset) {
    if (invalid++ > 0 && offset >= fault_offset) return false;
    fault_offset = offset;
    return true;
  }
};

/// A fault at an offset in a stretch of text, past which no reading can go on.
class TextFault : public std::runtime_error {
 public:
  TextFault(std::size_t offset, const std::string& message) : std::runtime_error(message), offset_(offset) {}
  [[nodiscard]] std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

inline TextFault long_key_fault(std::size_t offset) {
  return {offset, "the key is longer than 16 MiB once it is folded or joined"};
}

inline TextFault long_row_fault(std::size_t offset) {
  return {
      offset,
      "the row is longer than 16 MiB; if something other than a line end separates the keys, name it with "
      "--record-end or -z"};
}

}  // namespace bitsieve
