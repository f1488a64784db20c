#pragma once

#include <cstdint>
#include <string>

namespace bitsieve {

/// What became of the rows in a stretch of text.
struct RowReport {
  std::uint64_t rows = 0;
  std::uint64_t invalid = 0;
  /// Where the first invalid row begins in the text, and what is wrong with it.
  std::uint32_t fault_offset = 0;
  std::string fault;
};

}  // namespace bitsieve
