#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/pipeline/selection.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// Keeps a sweep's distinct keys for later, when their number must be known before they can be used.
class KeySpool final : public TallySink {
 public:
  explicit KeySpool(Workspace& workspace)
      : workspace_(workspace), selections_(workspace.budget.leaf_slots()) {}

  void prepare(std::size_t slot, const Tally& tally) override {
    selections_[slot].select(tally, Times{}, false);
  }
  void commit(std::size_t slot) override;

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// Moves the keys to disk and gives the pool's memory back, unless it is within `bytes`.
  void shrink_to(std::size_t bytes);
  void for_each_batch(const std::function<void(std::span<const std::uint64_t>)>& visit);

 private:
  void append(std::string_view bytes);

  Workspace& workspace_;
  std::vector<Selection> selections_;
  std::uint64_t count_ = 0;
  std::vector<std::shared_ptr<char>> pages_;
  std::size_t resident_bytes_ = 0;
  Extent spilled_;
};

}  // namespace bitsieve
