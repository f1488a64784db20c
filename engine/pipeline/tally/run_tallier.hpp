#pragma once

#include <vector>

#include "engine/pipeline/tally/planner.hpp"
#include "engine/pipeline/tally/tally.hpp"
#include "engine/support/pages.hpp"

namespace bitsieve {

/// Tallies a leaf as one ascending run of distinct keys.
///
/// Works on a stack of runs that lie end to end in one buffer. Merging only runs of like length keeps the
/// cost near n log(runs), however many groups there are.
class RunTallier {
 public:
  RunTally tally(const Leaf& leaf, const Combination& combination, const Budget& budget);

 private:
  void push_group(std::span<const Slice> slices, bool counted);
  void push_by_counters(std::span<const Slice> slices);
  void push_by_sorting(std::span<const Slice> slices, bool counted);
  void push_weighted(const Slice& slice);

  /// Merges the runs above the lowest `floor`: all of them, or just while the top two are of like length.
  void merge_above(std::size_t floor, bool all);
  void filter_by_top(bool common);

  [[nodiscard]] std::size_t runs() const { return starts_.size() - 1; }
  [[nodiscard]] kernels::WeightedKeys run_from_top(std::size_t depth) const;

  Buffer<std::uint64_t> keys_;
  Buffer<std::uint64_t> weights_;
  Buffer<std::uint64_t> spare_keys_;
  Buffer<std::uint64_t> spare_weights_;
  std::vector<std::size_t> starts_;  // Of each run, then of the free room.
  std::uint64_t first_ = 0;
  /// The number of possible keys if the leaf is narrow, else 0.
  std::size_t narrow_width_ = 0;
};

}  // namespace bitsieve
