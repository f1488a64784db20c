#pragma once

#include "engine/pipeline/tally/planner.hpp"
#include "engine/pipeline/tally/tally.hpp"
#include "engine/support/pages.hpp"

namespace bitsieve {

/// Tallies a dense leaf in bit planes, and combines its groups a word at a time.
class PlaneTallier {
 public:
  PlaneTally tally(const Leaf& leaf, const Combination& combination);

 private:
  void mark(std::span<const Slice> slices, std::uint64_t* plane) const;
  void count(std::span<const Slice> slices, std::uint64_t* low, std::uint64_t* high) const;

  Buffer<std::uint64_t> planes_;
  Buffer<std::uint64_t> zeros_;  // Never written, so never resident.
  std::uint64_t origin_ = 0;
};

}  // namespace bitsieve
