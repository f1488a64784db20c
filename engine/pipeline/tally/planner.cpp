#include "engine/pipeline/tally/planner.hpp"

#include <algorithm>
#include <bit>

#include "engine/support/parallel.hpp"

namespace bitsieve {
namespace {

/// Clearing and scanning this many bits of a plane costs about as much as sorting one key.
constexpr std::uint64_t bits_worth_a_key = 256;

void sort_where_needed(std::vector<Slice>& slices, std::uint64_t cut) {
  std::vector<Slice*> unsorted;
  for (Slice& slice : slices) {
    if (slice.must_sort_to_split(cut)) unsorted.push_back(&slice);
  }
  if (unsorted.empty()) return;
  parallel_ranges(unsorted.size(), [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint64_t> scratch;
    for (Slice* slice : std::span(unsorted).subspan(begin, end - begin)) {
      scratch.resize(std::max(scratch.size(), 2 * slice->count()));
      slice->sort(scratch.data());
    }
  });
}

}  // namespace

void Leaf::add(const Slice& slice) {
  constexpr std::uint64_t keys_a_word = 16;
  if (slice.count() == 0) return;
  if (slices.empty() || slices.back().group() != slice.group()) ++groups;
  slices.push_back(slice);
  first = std::min(first, slice.first());
  last = std::max(last, slice.last());
  keys += slice.count() * (slice.is_planes() ? keys_a_word : 1);
  has_planes = has_planes || slice.is_planes();
}

Planner::Planner(Leaf whole, const Combination& combination, const Budget& budget)
    : combination_(combination), budget_(budget) {
  pending_.push_back(std::move(whole));
}

std::optional<Leaf> Planner::next() {
  while (!pending_.empty()) {
    Leaf range = std::move(pending_.back());
    pending_.pop_back();
    if (!can_hold_results(range)) continue;
    const std::uint64_t highest_varying = std::bit_floor(range.first ^ range.last);
    const std::uint64_t cut = range.last & ~(highest_varying - 1);
    if (!should_split(range, cut)) return range;
    split(range, cut);
  }
  return std::nullopt;
}

bool Planner::can_hold_results(const Leaf& range) const {
  if (range.slices.empty()) return false;
  if (combination_.across == Across::all) return range.groups == combination_.group_needs.size();
  return combination_.across != Across::first_only || range.slices.front().group() == 0;
}

bool Planner::should_split(Leaf& range, std::uint64_t cut) const {
  const std::uint64_t span = range.last - range.first;
  const bool close_together =
      combination_.allow_planes && range.keys / range.groups >= span / bits_worth_a_key;
  range.dense =
      (close_together || (range.has_planes && combination_.allow_planes)) && span < budget_.max_plane_bits;
  if (span < budget_.narrow_span) return false;
  if (!range.dense && (range.has_planes || range.keys > budget_.max_leaf_keys)) return true;
  const bool outgrows_cache =
      range.keys > budget_.leaf_keys || (close_together && span >= budget_.plane_bits);
  if (!outgrows_cache) return false;

  std::uint64_t keys_to_sort = 0;
  for (const Slice& slice : range.slices) keys_to_sort += slice.must_sort_to_split(cut) ? slice.count() : 0;
  return keys_to_sort <= range.keys / 8;
}

void Planner::split(Leaf& range, std::uint64_t cut) {
  sort_where_needed(range.slices, cut);
  Leaf lower;
  Leaf upper;
  // Right for the usual case, in which every slice falls on both sides.
  lower.slices.reserve(std::min<std::size_t>(range.slices.size(), 4096));
  upper.slices.reserve(lower.slices.capacity());
  for (const Slice& slice : range.slices) {
    if (slice.last() < cut) {
      lower.add(slice);
    } else if (slice.first() >= cut) {
      upper.add(slice);
    } else {
      const auto [below, above] = slice.split(cut);
      lower.add(below);
      upper.add(above);
    }
  }
  pending_.push_back(std::move(upper));
  pending_.push_back(std::move(lower));
}

}  // namespace bitsieve
