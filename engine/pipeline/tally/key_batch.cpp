#include "engine/pipeline/tally/key_batch.hpp"

#include <algorithm>

#include "engine/pipeline/tally/key_sample.hpp"
#include "engine/support/active_kernels.hpp"

namespace bitsieve {

void KeyBatch::restart(std::size_t capacity) {
  buffer_.room_for(capacity);
  count_ = 0;
  capacity_ = capacity;
  summary_ = {.least = UINT64_MAX, .most = 0, .ascending = true};
  sampled_.clear();
}

void KeyBatch::grow_to(const std::uint64_t* new_end) {
  const std::span<const std::uint64_t> added(end(), static_cast<std::size_t>(new_end - end()));
  if (added.empty()) return;
  count_ += added.size();
  const kernels::KeySummary summary = active_kernels().keys.summarize(added.data(), added.size());
  summary_.ascending = summary_.ascending && summary.ascending && summary_.most <= summary.least;
  summary_.least = std::min(summary_.least, summary.least);
  summary_.most = std::max(summary_.most, summary.most);
  KeySample::append_candidates(added, KeySample::first_threshold, sampled_);
}

}  // namespace bitsieve
