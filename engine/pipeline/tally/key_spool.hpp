#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/pipeline/tally/selection.hpp"
#include "engine/pipeline/tape.hpp"

namespace bitsieve {

/// Keeps a sweep's distinct keys for later, when their number must be known before they can be used.
class KeySpool final : public TallySink {
 public:
  explicit KeySpool(Workspace& workspace)
      : workspace_(workspace),
        selections_(workspace.budget.leaf_slots()),
        tape_(workspace, Tape::Medium::memory_first) {}

  void prepare(std::size_t slot, const Tally& tally) override {
    selections_[slot].select(tally, Times{}, false);
  }
  void commit(std::size_t slot) override;
  /// Call it before what follows.
  void close() { tape_.close(); }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// Moves the keys to disk and gives the pool's memory back, unless it is within `bytes`.
  void shrink_to(std::size_t bytes);
  /// Uses the keys up.
  void for_each_batch(const std::function<void(std::span<const std::uint64_t>)>& visit);

 private:
  Workspace& workspace_;
  std::vector<Selection> selections_;
  std::uint64_t count_ = 0;
  Tape tape_;
};

}  // namespace bitsieve
