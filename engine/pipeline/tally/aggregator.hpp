#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "engine/pipeline/tally/key_store.hpp"

namespace bitsieve {

/// Keeps the stores of negative and other keys within the budget, by deciding when they fold and spill.
class Aggregator {
 public:
  Aggregator(Workspace& workspace, const Rule& rule);

  // These may be called from many threads at once.
  void add(bool negative, std::vector<Chunk> chunks, std::span<const std::uint64_t> sampled);
  [[nodiscard]] bool wants_fold() const { return wants_fold_.load(std::memory_order_relaxed); }

  // These may not.
  void open_group();
  void fold();
  /// Call once the last chunk has been added.
  void finish_reading();
  void drain(bool negative, TallySink& sink) { store(negative).drain(sink); }

 private:
  KeyStore& store(bool negative) { return stores_[negative ? 1 : 0]; }
  [[nodiscard]] Footprint footprint() const;
  [[nodiscard]] std::size_t bytes_in_use() const;
  [[nodiscard]] bool nearly_full() const;
  [[nodiscard]] bool folding_pays() const;
  void fold_stores(bool to_disk);

  Workspace& workspace_;
  Sweeper sweeper_;
  Folder folder_;
  std::array<KeyStore, 2> stores_;
  std::mutex mutex_;
  std::atomic<bool> wants_fold_ = false;
  std::size_t folded_bytes_ = 0;
  std::size_t fresh_chunks_ = 0;
};

}  // namespace bitsieve
