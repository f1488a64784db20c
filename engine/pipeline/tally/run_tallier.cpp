#include "engine/pipeline/tally/run_tallier.hpp"

#include <algorithm>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {

RunTally RunTallier::tally(const Leaf& leaf, const Combination& combination, const Budget& budget) {
  first_ = leaf.first;
  narrow_width_ = leaf.last - leaf.first < budget.narrow_span ? leaf.last - leaf.first + 1 : 0;
  // A narrow leaf may have any number of keys, but each run on the stack is under half of the one below.
  const std::size_t room =
      (narrow_width_ != 0 ? std::min(leaf.has_planes ? UINT64_MAX : leaf.keys, 4 * narrow_width_)
                          : leaf.keys) +
      kernels::slack;
  for (Buffer<std::uint64_t>* buffer : {&keys_, &weights_, &spare_keys_, &spare_weights_})
    buffer->room_for(room);
  starts_.assign(1, 0);

  leaf.for_each_group([&](std::span<const Slice> slices) {
    const std::uint32_t group = slices.front().group();
    if (combination.across == Across::all && group > 0 && starts_.back() == 0) return;
    const bool counted = combination.group_needs[group] != Need::membership;
    push_group(slices, counted);
    if (combination.need == Need::membership) {
      if (runs() == 2) filter_by_top(combination.across == Across::all);
      return;
    }
    if (!counted) {
      const auto weight = static_cast<std::uint64_t>(
          combination.across == Across::sides && group == 1 ? Side::right : Side::left);
      std::fill_n(run_from_top(0).weights, run_from_top(0).count, weight);
    }
    merge_above(0, false);
  });
  merge_above(0, true);
  return {.keys = keys_.data(),
          .weights = combination.need == Need::membership ? nullptr : weights_.data(),
          .count = starts_.back()};
}

void RunTallier::push_group(std::span<const Slice> slices, bool counted) {
  std::size_t keys = 0;
  for (const Slice& slice : slices) keys += slice.count();
  // Planes come here only from stored sets that need a full count, and only in narrow leaves.
  if (narrow_width_ != 0 && (keys >= narrow_width_ || std::ranges::any_of(slices, &Slice::is_planes))) {
    push_by_counters(slices);
    return;
  }
  const std::size_t floor = runs();
  push_by_sorting(slices, counted);
  if (!counted) return;
  for (const Slice& slice : slices) {
    if (!slice.has_weights()) continue;
    push_weighted(slice);
    merge_above(floor, false);
  }
  merge_above(floor, true);
}

void RunTallier::push_by_counters(std::span<const Slice> slices) {
  std::uint64_t* const counters = spare_weights_.data();
  std::fill_n(counters, narrow_width_, 0);
  for_each_prefetched(slices, [&](const Slice& slice) {
    if (slice.is_planes()) {
      active_kernels().words.count_bits(slice.plane(0), slice.count(), counters + (slice.first() - first_));
    } else if (slice.has_weights()) {
      for (std::size_t i = 0; i < slice.count(); ++i) counters[slice.key(i) - first_] += slice.weight(i);
    } else if (slice.has_triples()) {
      slice.for_each_span([counters, first = first_](const Triples triples) {
        for (std::size_t i = 0; i < triples.count; ++i) ++counters[triples.key(i) - first];
      });
    } else if (slice.has_halves()) {
      const auto first = static_cast<std::uint32_t>(first_);
      for (const std::uint32_t half : std::span(slice.keys<std::uint32_t>(), slice.count()))
        ++counters[half - first];
    } else {
      for (const std::uint64_t key : std::span(slice.keys<std::uint64_t>(), slice.count()))
        ++counters[key - first_];
    }
  });
  std::size_t end = starts_.back();
  for (std::size_t i = 0; i < narrow_width_; ++i) {
    keys_.data()[end] = first_ + i;
    weights_.data()[end] = counters[i];
    end += counters[i] != 0 ? 1U : 0U;
  }
  starts_.push_back(end);
}

void RunTallier::push_by_sorting(std::span<const Slice> slices, bool counted) {
  const kernels::SortedKernels& sorted = active_kernels().sorted;
  const std::size_t start = starts_.back();
  std::uint64_t* const keys = keys_.data() + start;
  std::size_t count = 0;
  for_each_prefetched(slices, [&](const Slice& slice) {
    if (counted && slice.has_weights()) return;
    slice.copy_keys(keys + count);
    count += slice.count();
  });
  sorted.sort(keys, count, spare_keys_.data());
  starts_.push_back(start + sorted.collapse(keys, count, counted ? weights_.data() + start : nullptr));
}

void RunTallier::push_weighted(const Slice& slice) {
  const std::size_t start = starts_.back();
  slice.copy_keys(keys_.data() + start);
  for (std::size_t i = 0; i < slice.count(); ++i) weights_.data()[start + i] = slice.weight(i);
  starts_.push_back(start + slice.count());
}

void RunTallier::merge_above(std::size_t floor, bool all) {
  while (runs() >= floor + 2) {
    const kernels::WeightedKeys below = run_from_top(1);
    const kernels::WeightedKeys top = run_from_top(0);
    if (!all && 2 * top.count < below.count) return;
    starts_.pop_back();
    if (below.count == 0 || top.count == 0 || below.keys[below.count - 1] < top.keys[0]) {
      starts_.back() += top.count;
      continue;
    }
    const std::size_t count =
        active_kernels().sorted.merge(below, top, spare_keys_.data(), spare_weights_.data());
    std::copy_n(spare_keys_.data(), count, below.keys);
    std::copy_n(spare_weights_.data(), count, below.weights);
    starts_.back() += count - below.count;
  }
}

void RunTallier::filter_by_top(bool common) {
  const kernels::WeightedKeys below = run_from_top(1);
  const kernels::WeightedKeys top = run_from_top(0);
  starts_ = {0, active_kernels().sorted.filter(below.keys, below.count, top.keys, top.count, common,
                                               spare_keys_.data())};
  std::swap(keys_, spare_keys_);
}

kernels::WeightedKeys RunTallier::run_from_top(std::size_t depth) const {
  const std::size_t start = starts_[runs() - depth - 1];
  return {.keys = keys_.data() + start,
          .weights = weights_.data() + start,
          .count = starts_[runs() - depth] - start};
}

}  // namespace bitsieve
