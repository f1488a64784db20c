#pragma once

#include "engine/pipeline/sift/key_index.hpp"
#include "engine/pipeline/sift/sift_batch.hpp"

namespace bitsieve {

/// One shard's keys, by hash. The hash only finds candidates: every match is a comparison of bytes. Bits 0 to
/// 15 of a hash are left for choosing shards and partitions. For one thread at a time.
class alignas(64) KeyTable {
 public:
  KeyTable(PagePool& pool, const Stem& stem, const SiftRule& rule);

  /// Tallies these rows of the batch, in order, and sets their fates.
  void sift(SiftBatch& batch, std::span<const std::uint32_t> rows);

  /// A large index puts off growing for a while, so that all the shards can do that at once, on all threads.
  [[nodiscard]] bool is_due_to_grow() const;
  void grow_if_nearly_due();

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const KeyArena& keys() const { return keys_; }
  /// What so many keys take besides the arena.
  static std::uint64_t index_bytes(std::uint64_t keys);

 private:
  using Bucket = KeyIndex::Bucket;
  struct Round;

  void sift_round(SiftBatch& batch, std::span<const std::uint32_t> rows, bool adds);
  void find_candidates(const SiftBatch& batch, Round& round, bool adds);
  void compare_candidates(SiftBatch& batch, Round& round);
  std::size_t add_plainly_new(SiftBatch& batch, const Round& round, std::size_t from);
  Fate sift_one(const SiftBatch& batch, std::uint32_t row, Bucket* home, bool adds);
  void tally_again(KeyArena::Place place, const SiftBatch& batch, std::uint32_t row);
  [[nodiscard]] std::uint64_t first_tally(const SiftBatch& batch, std::uint32_t row) const;

  const SiftRule* rule_;
  KeyIndex index_;
  KeyArena keys_;
  std::uint64_t size_ = 0;
};

}  // namespace bitsieve
