#pragma once

#include "engine/formats/roaring_encoder.hpp"
#include "engine/pipeline/outlet.hpp"
#include "engine/pipeline/rule.hpp"
#include "engine/pipeline/tally/selection.hpp"
#include "engine/pipeline/tape.hpp"

namespace bitsieve {

/// Selects the answer from the final tallies, and writes it as a stored set. Roaring's headers precede what
/// they describe, so its two parts wait on tapes until the end.
class StoredDelivery final : public TallySink {
 public:
  /// Opens the output, so that a bad one fails before any reading.
  StoredDelivery(Workspace& workspace, const Rule& rule, const Options& options, const Output& output);

  /// Says whose tallies come next.
  void set_negative(bool negative) { negative_ = negative; }
  void prepare(std::size_t slot, const Tally& tally) override {
    selections_[slot].select(tally, rule_.weights, false);
  }
  void commit(std::size_t slot) override;
  /// Completes the output and fills in the number of results.
  void finish(Stats& stats);

 private:
  void take_container(const roaring::Container& container, const char* payload);
  void close_stream();
  void write_roaring();
  void copy_out(TapeReader& tape, std::uint64_t bytes);
  void write_pending(std::size_t at_least);

  Workspace& workspace_;
  const Rule& rule_;
  const Output& output_;
  Outlet outlet_;
  std::vector<Selection> selections_;
  bool negative_ = false;
  Bytes pending_;

  RoaringEncoder encoder_;
  RoaringHeader header_;
  std::uint64_t streams_ = 0;
  /// For each stream the sizes of its header and its payloads, and then the header.
  Tape headers_;
  Tape payloads_;
};

}  // namespace bitsieve
