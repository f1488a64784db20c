#pragma once

#include "engine/pipeline/sift/sift_batch.hpp"
#include "engine/pipeline/tape.hpp"

namespace bitsieve {

/// The spilled keys with some bits of their hash in common, in input order. Once they have been sifted, with
/// the partition as the sink, it also knows which of them give results. For one thread at a time.
class alignas(64) Partition final : public FindingSink {
 public:
  Partition(Workspace& workspace, const Stem& stem, bool weighted)
      : stem_(&stem),
        keys_(workspace, Tape::Medium::disk),
        results_(workspace, Tape::Medium::disk),
        weighted_(weighted) {}

  /// Those that have a note are consecutive.
  void add(StemmedKey key, std::size_t input, std::uint64_t weight, bool noted) {
    keys_.append_number((key.rest.size() << size_shift) + (key.shared / 2) + (input != last_input_ ? 1 : 0));
    if (input != last_input_) keys_.append_number(last_input_ = input);
    if (weighted_) keys_.append_number(weight);
    keys_.append(key.rest);
    has_noted_ = has_noted_ || noted;
    first_noted_ += has_noted_ ? 0 : 1;
  }
  void close_keys() { keys_.close(); }
  [[nodiscard]] bool has_noted_keys() const { return has_noted_; }

  [[nodiscard]] Wants wants() const override { return {.text = false, .items = true}; }
  void close_results() { results_.close(); }

  class KeyReader {
   public:
    KeyReader(const Partition& partition, TapeReader::Pass pass)
        : stem_(partition.stem_), tape_(partition.keys_, pass), weighted_(partition.weighted_) {
      advance();
    }

    [[nodiscard]] bool done() const { return done_; }
    /// Fills the batch's keys, up to about so many bytes and rows.
    void read_batch(SiftBatch& batch, std::size_t bytes, std::size_t rows);
    /// Appends the key with this index, which has not been passed yet.
    void append_key(std::uint64_t index, Bytes& out) {
      for (; index_ < index; ++index_, advance()) tape_.skip(size_);
      stem_->append(shared_, size_, out);
      tape_.copy(size_, out);
      ++index_;
      advance();
    }

   private:
    /// Reads what precedes the next key.
    void advance() {
      done_ = tape_.done();
      if (done_) return;
      const std::uint64_t lead = tape_.number();
      size_ = lead >> size_shift;
      shared_ = (2 * lead) & Stem::shared_bits;
      if (lead % 2 != 0) input_ = tape_.number();
      if (weighted_) weight_ = tape_.number();
    }

    const Stem* stem_;
    TapeReader tape_;
    std::uint64_t index_ = 0;
    std::size_t shared_ = 0;
    std::size_t size_ = 0;
    std::size_t input_ = 0;
    std::uint64_t weight_ = 1;
    bool weighted_;
    bool done_ = false;
  };

  /// Goes through the noted keys.
  class ResultReader {
   public:
    explicit ResultReader(const Partition& partition)
        : tape_(partition.results_, TapeReader::Pass::last), index_(partition.first_noted_ - 1) {
      advance();
    }

    /// Moves to the next key, and gives its weight, or 0 if it gives no result.
    std::uint64_t next() {
      if (++index_ != result_index_) return 0;
      const std::uint64_t weight = weight_;
      advance();
      return weight;
    }
    [[nodiscard]] std::uint64_t index() const { return index_; }

   private:
    void advance() {
      tape_.prefetch();
      weight_ = tape_.done() ? 0 : tape_.number();
      result_index_ = weight_ == 0 ? UINT64_MAX : result_index_ + tape_.number();
    }

    TapeReader tape_;
    std::uint64_t index_;
    std::uint64_t result_index_ = 0;
    std::uint64_t weight_ = 0;
  };

 private:
  static constexpr unsigned size_shift = 5;

  void take(const Findings& findings) override;

  const Stem* stem_;
  /// For each, one number with the size of its rest, 4 bits for the part shared, and 1 that says whether the
  /// number of a new input follows; perhaps its weight; the rest.
  Tape keys_;
  /// For each, its weight and the step to its key's index.
  Tape results_;
  bool weighted_;
  std::size_t last_input_ = 0;
  std::uint64_t first_noted_ = 0;
  bool has_noted_ = false;
  std::uint64_t last_result_ = 0;
};

}  // namespace bitsieve
