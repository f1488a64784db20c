#include "engine/pipeline/tally/aggregator.hpp"

#include <algorithm>

namespace bitsieve {
namespace {

/// What a chunk costs outside its page: its entry in several lists, and its slices.
constexpr std::size_t chunk_overhead_bytes = 256;

/// A fold goes over the old tallies too, so it must have at least this share of their size in fresh keys.
constexpr double min_fresh_share = 1.0 / 8;

/// Fresh keys may take this much beside large planes. With the two planes of 32-bit values, that stays
/// under 1.3 GiB.
constexpr double max_bytes_beside_planes = 160.0 * (1 << 20);

}  // namespace

Aggregator::Aggregator(Workspace& workspace, const Rule& rule)
    : workspace_(workspace),
      sweeper_(workspace, rule),
      folder_(workspace),
      stores_{KeyStore(rule, workspace.budget, sweeper_, folder_),
              KeyStore(rule, workspace.budget, sweeper_, folder_)} {}

void Aggregator::add(bool negative, std::vector<Chunk> chunks, std::span<const std::uint64_t> sampled) {
  const std::scoped_lock lock(mutex_);
  fresh_chunks_ += chunks.size();
  store(negative).add(std::move(chunks), sampled);
  if (nearly_full() || folding_pays()) wants_fold_ = true;
}

void Aggregator::open_group() {
  for (KeyStore& keys : stores_) keys.open_group();
}

Footprint Aggregator::footprint() const {
  Footprint total;
  for (const KeyStore& keys : stores_) total += keys.footprint();
  return total;
}

std::size_t Aggregator::bytes_in_use() const {
  return workspace_.pool.bytes_in_use() + (fresh_chunks_ * chunk_overhead_bytes);
}

// The last sixteenth is for the fold itself, which fills new pages somewhat before it frees the old.
bool Aggregator::nearly_full() const { return bytes_in_use() >= workspace_.budget.store_bytes / 16 * 15; }

// Runs are sorted anew at each fold, so fresh keys must far outweigh them. Planes are only copied.
bool Aggregator::folding_pays() const {
  const auto used = static_cast<double>(bytes_in_use());
  const auto old = static_cast<double>(folded_bytes_);
  if (used - old < std::max(static_cast<double>(workspace_.budget.min_fold_bytes), old * min_fresh_share))
    return false;
  const Footprint folded = footprint();
  const double planes_limit =
      folded.planes + std::max(max_bytes_beside_planes, folded.planes * min_fresh_share);
  return used > std::min(planes_limit, Footprint::run_growth * folded.planes) +
                    (Footprint::run_growth * folded.runs);
}

void Aggregator::fold() {
  // Tallies that would leave little room for fresh keys would only have to be folded again at once.
  const auto store_bytes = static_cast<double>(workspace_.budget.store_bytes);
  const bool to_disk = nearly_full() && footprint().with_room > store_bytes;
  fold_stores(to_disk);
  if (!to_disk && static_cast<double>(folded_bytes_) > store_bytes * (1 - min_fresh_share)) fold_stores(true);
  wants_fold_ = false;
}

void Aggregator::finish_reading() {
  if (workspace_.spill.size() > 0) fold_stores(true);
}

void Aggregator::fold_stores(bool to_disk) {
  for (KeyStore& keys : stores_) keys.fold(to_disk);
  folded_bytes_ = workspace_.pool.bytes_in_use();
  fresh_chunks_ = 0;
}

}  // namespace bitsieve
