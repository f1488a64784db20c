#include "engine/pipeline/tally/key_sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {

void KeySample::append_candidates(std::span<const std::uint64_t> keys, std::uint32_t threshold,
                                  std::vector<std::uint64_t>& out) {
  constexpr std::size_t step = 2048;
  std::array<std::uint64_t, step + kernels::slack> found;
  for (std::size_t from = 0; from < keys.size(); from += step) {
    const std::size_t count = active_kernels().keys.sample(&keys[from], std::min(step, keys.size() - from),
                                                           threshold, found.data());
    std::unique_copy(found.data(), found.data() + count, std::back_inserter(out));
  }
}

std::vector<std::uint64_t> KeySample::below_threshold(std::span<const std::uint64_t> keys) const {
  std::vector<std::uint64_t> candidates;
  append_candidates(keys, threshold_, candidates);
  return candidates;
}

void KeySample::add(std::span<const std::uint64_t> keys) {
  constexpr std::size_t max_keys = 4096;  // At least half of which remain: an error of about 2%.
  const auto known = static_cast<std::ptrdiff_t>(keys_.size());
  for (const std::uint64_t key : below_threshold(keys)) {
    if (!std::binary_search(keys_.begin(), keys_.begin() + known, key)) keys_.push_back(key);
  }
  std::sort(keys_.begin() + known, keys_.end());
  keys_.erase(std::unique(keys_.begin() + known, keys_.end()), keys_.end());
  std::ranges::inplace_merge(keys_, keys_.begin() + known);
  while (keys_.size() > max_keys) {
    threshold_ /= 2;
    keys_ = below_threshold(keys_);
  }
}

void KeySample::add(const KeySample& other) {
  if (other.threshold_ < threshold_) {
    threshold_ = other.threshold_;
    keys_ = below_threshold(keys_);
  }
  add(other.keys_);
}

void KeySample::keep_only(const KeySample& other) {
  threshold_ = std::min(threshold_, other.threshold_);
  std::erase_if(keys_, [&](std::uint64_t key) { return !std::ranges::binary_search(other.keys_, key); });
}

double KeySample::most_keys() const {
  const auto sampled = static_cast<double>(keys_.size() + 1);
  return (sampled + (3 * std::sqrt(sampled))) * 0x1p32 / threshold_;
}

Footprint KeySample::footprint(Need need, bool allow_planes) const {
  constexpr std::size_t stretch = 16;  // Neighbours enough to judge how closely keys lie.
  constexpr double hashes = 0x1p32;
  const bool weighted = need != Need::membership;
  Footprint total;
  for (std::size_t from = 0; from + 1 < keys_.size(); from += stretch) {
    const std::size_t to = std::min(from + stretch, keys_.size() - 1);
    const double keys = static_cast<double>(to - from) * hashes / threshold_;
    const auto span = static_cast<double>(keys_[to] - keys_[from]);
    // A page of some 2^14 keys keeps only their low halves if it spans less than 2^32.
    const double runs = keys * ((span / keys < 0x1p18 ? 4 : 8) + (weighted ? 1 : 0));
    const double planes = allow_planes ? span / 8 * (weighted ? 2 : 1) : HUGE_VAL;
    if (planes < Footprint::run_growth * runs) {
      total.planes += planes;
    } else {
      total.runs += runs;
    }
    total.with_room += std::min(planes * 8 / 7, 2 * runs);
  }
  return total;
}

}  // namespace bitsieve
