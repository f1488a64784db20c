#include "engine/pipeline/tally/selection.hpp"

#include <algorithm>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {

void Selection::select(const Tally& tally, Times weights, bool with_weights) {
  const kernels::Kernels& kernels = active_kernels();
  tally_ = tally;
  with_weights_ = with_weights;
  delivered_ = 0;
  if (const auto* run = std::get_if<RunTally>(&tally)) {
    const bool all = run->weights == nullptr || (weights.least == 1 && weights.most == Times::unbounded);
    count_ = all ? run->count : kernels.sorted.keep_weights(*run, weights.least, weights.most);
    return;
  }
  const auto& planes = std::get<PlaneTally>(tally);
  selected_ = planes.low;
  if (planes.high != nullptr) {
    kernels.words.select_counters(planes.low, planes.high, planes.words, weights.least, weights.most,
                                  planes.spare);
    selected_ = planes.spare;
  }
  count_ = kernels.words.count_ones(selected_, planes.words);
  next_word_ = 0;
}

ResultBatch Selection::next() {
  const auto* run = std::get_if<RunTally>(&tally_);
  if (run == nullptr) return next_from_planes(std::get<PlaneTally>(tally_));
  const std::size_t from = std::exchange(delivered_, std::min(delivered_ + max_batch, count_));
  return {.keys = {run->keys + from, delivered_ - from},
          .labels = with_weights_ ? run->weights + from : nullptr};
}

ResultBatch Selection::next_from_planes(const PlaneTally& planes) {
  constexpr std::size_t wanted = max_batch / 8;  // Few enough to stay in the first-level cache.
  const kernels::Kernels& kernels = active_kernels();
  std::uint32_t* const positions = positions_.room_for(max_batch + kernels::slack);
  std::uint64_t* const keys = keys_.room_for(max_batch);
  std::size_t count = 0;
  while (count < wanted && next_word_ < planes.words) {
    const std::size_t words = std::min((max_batch - wanted) / 64, planes.words - next_word_);
    const std::size_t found = kernels.words.list_ones(selected_ + next_word_, words, positions);
    const std::uint64_t base = planes.origin + (next_word_ * 64);
    std::transform(positions, positions + found, keys + count,
                   [=](std::uint32_t position) { return base + position; });
    count += found;
    next_word_ += words;
  }
  delivered_ += count;
  if (!with_weights_) return {.keys = {keys, count}};

  std::uint64_t* const weights = weights_.room_for(max_batch);
  for (std::size_t i = 0; i < count; ++i)
    weights[i] = weight_at(planes.low, planes.high, keys[i] - planes.origin);
  return {.keys = {keys, count}, .labels = weights};
}

std::uint64_t count_weight(const Tally& tally, std::uint64_t weight) {
  if (const auto* run = std::get_if<RunTally>(&tally)) {
    return static_cast<std::uint64_t>(std::count(run->weights, run->weights + run->count, weight));
  }
  const auto& planes = std::get<PlaneTally>(tally);
  active_kernels().words.select_counters(planes.low, planes.high, planes.words, weight, weight, planes.spare);
  return active_kernels().words.count_ones(planes.spare, planes.words);
}

}  // namespace bitsieve
