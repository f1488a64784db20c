// A note stands for a row that may give a result, in input order. It says where that row's key went, and so
// lets results that were found shard by shard, or partition by partition, be put back in order without a
// sort.
#pragma once

#include "engine/pipeline/tape.hpp"

namespace bitsieve {

struct Note {
  static constexpr unsigned whereabouts_bits = 9;
  /// A shard, a partition, or one past the partitions for a row that is known to be a result.
  std::size_t whereabouts;
  std::uint64_t index;
};

/// For one batch.
class NoteWriter {
 public:
  explicit NoteWriter(Bytes& out) : out_(out) {}

  void add(const Note& note) {
    // An index is a step from the last, except for a batch's first, which is odd.
    const std::uint64_t step = out_.empty() ? (2 * note.index) + 1 : 2 * (note.index - last_index_);
    out_.grow_to(
        put_number((step << Note::whereabouts_bits) | note.whereabouts, out_.room(max_number_bytes)));
    last_index_ = note.index;
  }

 private:
  Bytes& out_;
  std::uint64_t last_index_ = 0;
};

class NoteReader : public TapeReader {
 public:
  explicit NoteReader(const Tape& tape) : TapeReader(tape, Pass::last) {}

  Note next() {
    const std::uint64_t both = number();
    const std::uint64_t step = both >> Note::whereabouts_bits;
    index_ = (step % 2 == 0 ? index_ : 0) + (step / 2);
    return {.whereabouts = both % (1U << Note::whereabouts_bits), .index = index_};
  }

 private:
  std::uint64_t index_ = 0;
};

}  // namespace bitsieve
