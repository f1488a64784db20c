#pragma once

#include <deque>

#include "engine/formats/line_dialect.hpp"
#include "engine/pipeline/sift/notes.hpp"
#include "engine/pipeline/sift/partition.hpp"

namespace bitsieve {

/// What a sifter has put on disk since its tables filled: each key that they lack, in its partition, and a
/// journal of notes. A note of a row to be printed has those of its bytes that are not its key's, so that a
/// plain line is written once.
class Overflow {
 public:
  /// `lines` is null unless rows are to be printed.
  Overflow(Workspace& workspace, const Stem& stem, const SiftRule& rule, const LineDialect* lines);

  /// Spills those of a shard's rows that are absent. Shards have partitions of their own, so they may
  /// overlap.
  void spill(SiftBatch& batch, std::span<const std::uint32_t> rows);
  /// Fills the batch's notes. May be called for several at once.
  void take_notes(SiftBatch& batch) const;
  void append_notes(const SiftBatch& batch) { journal_.append(view_of(batch.notes)); }

  /// Ends the writing.
  std::deque<Partition>& close();

  /// Gives the results in order, once the partitions have been sifted.
  class Replay {
   public:
    Replay(const Overflow& overflow, FindingSink::Wants wants);

    [[nodiscard]] bool done() const { return notes_.done(); }
    /// Goes through one note.
    void step(Findings& findings);

   private:
    NoteReader notes_;
    std::vector<Partition::ResultReader> results_;
    std::vector<Partition::KeyReader> keys_;
    FindingSink::Wants wants_;
    bool has_row_text_;
  };

 private:
  [[nodiscard]] std::size_t partition_of(std::uint64_t hash) const { return hash & (by_number_.size() - 1); }
  void note_row_text(SiftBatch& batch, std::size_t row) const;

  const SiftRule& rule_;
  const LineDialect* lines_;
  std::deque<Partition> partitions_;
  std::vector<Partition*> by_number_;
  Tape journal_;
};

}  // namespace bitsieve
