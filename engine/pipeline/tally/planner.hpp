// Cuts the key space into leaves: ranges small enough to be tallied within the cache.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/pipeline/budget.hpp"
#include "engine/pipeline/rule.hpp"
#include "engine/pipeline/tally/chunk.hpp"

namespace bitsieve {

/// How one sweep combines its groups.
struct Combination {
  Across across = Across::pooled;
  /// Of the result.
  Need need = Need::membership;
  /// Of each group.
  std::vector<Need> group_needs;
  bool allow_planes = true;
};

struct Leaf {
  /// In order of group.
  std::vector<Slice> slices;
  std::uint64_t first = UINT64_MAX;
  std::uint64_t last = 0;
  /// With repeats; an estimate for planes.
  std::uint64_t keys = 0;
  std::uint64_t groups = 0;
  bool has_planes = false;
  /// To be tallied in bit planes rather than sorted.
  bool dense = false;

  void add(const Slice& slice);
  /// Calls body(slices) for each group that has any.
  template <class Body>
  void for_each_group(const Body& body) const {
    for (std::size_t begin = 0, end = 0; begin < slices.size(); begin = end) {
      while (end < slices.size() && slices[end].group() == slices[begin].group()) ++end;
      body(std::span(slices).subspan(begin, end - begin));
    }
  }
};

/// Halves ranges at their highest varying bit. Such a cut falls between buckets until the range is a single
/// bucket, so it costs a look-up for each chunk. Past that point the slices are sorted, but only where a
/// range would not otherwise fit in memory.
class Planner {
 public:
  Planner(Leaf whole, const Combination& combination, const Budget& budget);

  /// Gives the leaves in ascending order, leaving out those that can hold no result.
  std::optional<Leaf> next();

 private:
  [[nodiscard]] bool can_hold_results(const Leaf& range) const;
  /// Also settles whether the range is dense.
  [[nodiscard]] bool should_split(Leaf& range, std::uint64_t cut) const;
  void split(Leaf& range, std::uint64_t cut);

  const Combination& combination_;
  const Budget& budget_;
  std::vector<Leaf> pending_;  // The lowest range last.
};

}  // namespace bitsieve
