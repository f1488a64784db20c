// What is known of the keys in one leaf, in either of two forms. Both point into their maker's buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "kernels/kernels.hpp"

namespace bitsieve {

/// A key's weight is its bit in `low` plus twice its bit in `high`.
struct PlaneTally {
  /// The key of the first bit.
  std::uint64_t origin;
  std::size_t words;
  const std::uint64_t* low;
  /// Null for membership.
  const std::uint64_t* high;
  /// A plane for the reader's own use.
  std::uint64_t* spare;
};

/// That of the key at this offset from the origin.
inline std::uint64_t weight_at(const std::uint64_t* low, const std::uint64_t* high, std::uint64_t offset) {
  return ((low[offset / 64] >> (offset % 64)) & 1) | (((high[offset / 64] >> (offset % 64)) & 1) << 1);
}

/// `weights` is null for membership. The reader may change the keys and weights.
using RunTally = kernels::WeightedKeys;

using Tally = std::variant<RunTally, PlaneTally>;

/// Receives a sweep's tallies.
class TallySink {
 public:
  TallySink() = default;
  TallySink(const TallySink&) = delete;
  TallySink& operator=(const TallySink&) = delete;
  virtual ~TallySink() = default;

  /// Called for several slots at once. The tally stays valid until its slot is committed.
  virtual void prepare(std::size_t slot, const Tally& tally) = 0;
  /// Called one at a time, in ascending order of keys.
  virtual void commit(std::size_t slot) = 0;
};

}  // namespace bitsieve
