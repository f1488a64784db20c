/// Counts how often each integer occurs, up to three, at two bits an integer.
#pragma once

#include <cstdint>
#include <span>

#include "bitsieve/bitmap.hpp"

namespace bitsieve {

/// Two bitmaps whose bits 00, 01, 10 and 11 mean never, once, twice and three times or more.
///
/// Memory, thread safety, parallelism and errors are as for Bitmap.
class OccurrenceCounter {
 public:
  /// The count at which counting stops.
  static constexpr unsigned max_count = 3;

  OccurrenceCounter() noexcept = default;
  /// Counts the values below `size`.
  explicit OccurrenceCounter(std::uint64_t size) : low_(size), high_(size) {}

  [[nodiscard]] std::uint64_t size() const noexcept { return low_.size(); }

  /// 0, 1, 2, or 3 for three or more.
  [[nodiscard]] unsigned count(std::uint64_t value) const {
    return (low_[value] ? 1U : 0U) + (high_[value] ? 2U : 0U);
  }

  OccurrenceCounter& add(std::uint64_t value);
  OccurrenceCounter& add_many(std::span<const std::uint32_t> values);
  OccurrenceCounter& add_many(std::span<const std::uint64_t> values);

  /// Adds the counts of a counter of the same size. Linear in size().
  OccurrenceCounter& operator+=(const OccurrenceCounter& other);

  /// The values seen exactly 0, 1 or 2 times. More throws BadArgument, as 3 also stands for 4 and up.
  [[nodiscard]] Bitmap exactly(unsigned times) const;
  /// The values seen at least 0, 1, 2 or 3 times. More throws BadArgument.
  [[nodiscard]] Bitmap at_least(unsigned times) const;

  /// Sets every count to 0 and gives the memory back.
  void clear();

  [[nodiscard]] bool operator==(const OccurrenceCounter& other) const noexcept = default;

 private:
  Bitmap low_;
  Bitmap high_;
};

}  // namespace bitsieve
