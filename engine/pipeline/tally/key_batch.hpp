#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/support/pages.hpp"
#include "kernels/kernels.hpp"

namespace bitsieve {

/// Keys on their way to the partitioner. They are surveyed as they arrive, while still in the first-level
/// cache, which saves two passes over the whole batch.
class KeyBatch {
 public:
  /// Empties the batch.
  void restart(std::size_t capacity);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::span<std::uint64_t> keys() const { return {buffer_.data(), count_}; }
  [[nodiscard]] std::uint64_t* end() const { return buffer_.data() + count_; }
  /// Takes in the keys that have been written from end() on.
  void grow_to(const std::uint64_t* new_end);

  [[nodiscard]] const kernels::KeySummary& summary() const { return summary_; }
  /// The candidates for a KeySample.
  [[nodiscard]] std::span<const std::uint64_t> sampled() const { return sampled_; }

 private:
  Buffer<std::uint64_t> buffer_;
  std::size_t count_ = 0;
  std::size_t capacity_ = 0;
  kernels::KeySummary summary_{};
  std::vector<std::uint64_t> sampled_;
};

}  // namespace bitsieve
