#pragma once

#include <cstdint>

#include "engine/formats/number_printer.hpp"
#include "engine/pipeline/tally/tally.hpp"
#include "engine/support/pages.hpp"

namespace bitsieve {

/// The keys of a tally whose weight lies in a range, read out in ascending batches.
class Selection {
 public:
  static constexpr std::size_t max_batch = 8192;

  /// Uses up the tally's spare plane, or rewrites its run. Batches have weights as labels if `with_weights`.
  void select(const Tally& tally, Times weights, bool with_weights);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint64_t remaining() const { return count_ - delivered_; }
  [[nodiscard]] bool done() const { return delivered_ == count_; }
  /// The first key and the bits of the selection, if it is a plane, instead of batches; else no bits.
  [[nodiscard]] std::pair<std::uint64_t, std::span<const std::uint64_t>> plane() const {
    const auto* const planes = std::get_if<PlaneTally>(&tally_);
    if (planes == nullptr) return {};
    return {planes->origin, {selected_, planes->words}};
  }
  /// Valid until the next call.
  ResultBatch next();

 private:
  ResultBatch next_from_planes(const PlaneTally& planes);

  Tally tally_;
  bool with_weights_ = false;
  std::uint64_t count_ = 0;
  std::uint64_t delivered_ = 0;
  const std::uint64_t* selected_ = nullptr;
  std::size_t next_word_ = 0;
  Buffer<std::uint32_t> positions_;
  Buffer<std::uint64_t> keys_;
  Buffer<std::uint64_t> weights_;
};

/// How many keys of a tally with weights have this one.
std::uint64_t count_weight(const Tally& tally, std::uint64_t weight);

}  // namespace bitsieve
