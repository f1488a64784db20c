#include "engine/pipeline/aggregator.hpp"

#include <algorithm>

namespace bitsieve {
namespace {

/// What a chunk costs outside its page: its entry in several lists, and its slices.
constexpr std::size_t chunk_overhead_bytes = 256;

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

// A fold goes over the old tallies as well as the fresh keys. Runs are sorted anew, so the fresh keys must
// far outweigh them. Planes are only copied, so a fraction will do, and that keeps a job on 32-bit values
// close to the size of its bitmaps.
bool Aggregator::folding_pays() const {
  const std::size_t used = bytes_in_use();
  if (used < folded_bytes_ + std::max(workspace_.budget.min_fold_bytes, folded_bytes_ / 8)) return false;
  const Footprint folded = footprint();
  const double above_planes = std::min(3 * folded.planes, std::max(0x1p20 * 192, folded.planes / 8));
  return static_cast<double>(used) > folded.planes + above_planes + (Footprint::run_growth * folded.runs);
}

void Aggregator::fold() {
  // Tallies that would leave little room for fresh keys would only have to be folded again at once.
  const auto store_bytes = static_cast<double>(workspace_.budget.store_bytes);
  const bool to_disk = nearly_full() && footprint().with_room > store_bytes;
  fold_stores(to_disk);
  if (!to_disk && static_cast<double>(folded_bytes_) > store_bytes * 7 / 8) fold_stores(true);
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
