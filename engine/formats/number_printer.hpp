// Turns results into lines of text.
#pragma once

#include <cstdint>
#include <span>

#include "bitsieve/jobs.hpp"
#include "kernels/kernels.hpp"

namespace bitsieve {

/// What a result shows besides its key.
enum class Label : std::uint8_t { none, count, side };

struct ResultBatch {
  bool negative = false;
  std::span<const std::uint64_t> keys;
  /// For each key, its count or its Side; unused for Label::none.
  const std::uint64_t* labels = nullptr;
};

class NumberPrinter {
 public:
  /// A count, a TAB, a key of 20 characters and the line end.
  static constexpr std::size_t max_line_bytes = 42;

  NumberPrinter(KeyType type, Label label, char line_end);

  /// Prints a line for each key, with slack, and returns the end. Overwrites the byte before `out` with a
  /// line end, which is what stands there between batches.
  char* print(const ResultBatch& batch, char* out) const;

 private:
  char* print_composite(const ResultBatch& batch, char* out) const;

  const kernels::TextKernels& kernels_;
  KeyType type_;
  Label label_;
  char line_end_;
};

}  // namespace bitsieve
