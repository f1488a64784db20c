// Exact answers in input order, for keys of any length.
//
// Keys go into hash tables, one for each shard, until the budget is used up. A row whose key is there, or
// gets in, is settled at once. From then on the tables only answer, and the keys that they lack overflow into
// partitions on disk. Each partition is then a smaller case of the same job, for a sifter of its own.
#pragma once

#include <atomic>
#include <memory>

#include "engine/pipeline/sift/number_plane.hpp"
#include "engine/pipeline/sift/overflow.hpp"
#include "engine/support/parallel.hpp"

namespace bitsieve {

/// What a job's sifters share. They work one at a time.
struct SiftJob {
  Workspace& workspace;
  SiftRule rule;
  /// One for each slot of a pipeline.
  std::vector<SiftBatch> batches = std::vector<SiftBatch>(workspace.budget.block_slots());
};

/// Another for each run, so that no file can be made to fill one bucket.
std::uint64_t fresh_seed();

class Sifter {
 public:
  /// `lines` may be null unless the sink wants the text of rows.
  Sifter(SiftJob& job, FindingSink& sink, const LineDialect* lines, std::uint64_t seed);

  // These are for many batches at once.
  /// Hashes the keys that have been added since the last call, which is best made while they are in the
  /// cache.
  void hash_new_keys(SiftBatch& batch);
  /// Call it once the batch is complete.
  void sort_by_shard(SiftBatch& batch) const;

  /// What the batch of each slot goes through next. They leave it empty.
  std::vector<Stage> stages();
  /// For a job on numbers: whether the tables have grown enough for another look at a plane.
  [[nodiscard]] bool wants_plane() const { return bytes_settled_ >= plane_threshold_; }
  [[nodiscard]] bool wants_growth() const { return wants_growth_; }
  // For these, no batch may be under way.
  void consider_plane();
  void grow_tables();

  /// In place of all the above: until `done`, sifts the keys that `fill` lists and puts in a batch's own
  /// text.
  void sift_own_keys(const std::function<bool()>& done, const std::function<void(SiftBatch&)>& fill);

  /// Gives the sink the results that are still to come.
  void finish();

 private:
  void admit(SiftBatch& batch);
  void sift_shard(SiftBatch& batch, std::size_t shard);
  void conclude(SiftBatch& batch) const;
  void commit(SiftBatch& batch);

  /// The most that the arenas and the notes take for keys of so many bytes in all.
  [[nodiscard]] std::uint64_t bytes_held_for(std::uint64_t keys, std::uint64_t bytes) const;
  [[nodiscard]] bool fits(std::uint64_t keys, std::uint64_t bytes) const;

  /// fill(slot) gives the bytes of text that it put there.
  void run_until(const std::function<bool()>& done, const std::function<std::size_t(std::size_t)>& fill,
                 const std::vector<Stage>& stages);
  void sift_partition(Partition& partition, std::uint64_t seed);
  template <class Replay>
  void deliver(Replay replay);

  SiftJob& job_;
  const Budget& budget_;
  const SiftRule& rule_;
  FindingSink& sink_;
  FindingSink::Wants wants_;
  const LineDialect* lines_;
  std::uint64_t seed_;

  Stem stem_;
  std::vector<KeyTable> tables_;
  /// For a key command, a note for each key in the tables.
  Tape arrivals_;
  std::unique_ptr<Overflow> overflow_;
  std::optional<NumberPlane> plane_;
  std::uint64_t plane_threshold_;
  std::atomic<std::uint64_t> bytes_settled_ = 0;
  std::atomic<bool> wants_growth_ = false;
  std::uint64_t rows_ = 0;
  /// Of the keys in the tables, counting every key on its way there as new.
  std::atomic<std::uint64_t> keys_held_ = 0;
  std::atomic<std::uint64_t> bytes_held_ = 0;
};

}  // namespace bitsieve
