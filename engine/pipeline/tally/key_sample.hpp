#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/pipeline/rule.hpp"

namespace bitsieve {

/// An estimate of the bytes that keys will take once folded into a tally.
struct Footprint {
  /// Runs are folded again only once they have grown to this many times their size.
  static constexpr double run_growth = 4;

  /// The stretches of keys that the rest of the input is likely to fill, as planes; and the others, as runs.
  double planes = 0;
  double runs = 0;
  /// With each stretch in its smallest form, and room enough beside it for fresh keys.
  double with_room = 0;

  Footprint& operator+=(const Footprint& other) {
    planes += other.planes;
    runs += other.runs;
    with_room += other.with_room;
    return *this;
  }
};

/// The distinct keys whose hash is below a falling threshold. They show how many distinct keys there are and
/// how closely they lie, and so whether folding would pay. No result depends on them.
class KeySample {
 public:
  /// One key in 1,024: fewer keys than that shows are too few to matter.
  static constexpr std::uint32_t first_threshold = std::uint32_t{1} << 22;

  /// Appends the keys that a sample with this threshold would take: the slow part, which needs no lock.
  static void append_candidates(std::span<const std::uint64_t> keys, std::uint32_t threshold,
                                std::vector<std::uint64_t>& out);

  KeySample() = default;
  explicit KeySample(std::uint32_t threshold) : threshold_(threshold) {}

  void add(std::span<const std::uint64_t> keys);
  void add(const KeySample& other);
  /// Leaves the keys that both have.
  void keep_only(const KeySample& other);

  [[nodiscard]] double estimated_keys() const {
    return static_cast<double>(keys_.size()) * 0x1p32 / threshold_;
  }
  /// Three standard deviations above the estimated number of distinct keys.
  [[nodiscard]] double most_keys() const;
  [[nodiscard]] Footprint footprint(Need need, bool allow_planes) const;

 private:
  [[nodiscard]] std::vector<std::uint64_t> below_threshold(std::span<const std::uint64_t> keys) const;

  std::uint32_t threshold_ = first_threshold;
  std::vector<std::uint64_t> keys_;  // Ascending.
};

}  // namespace bitsieve
