#pragma once

#include "engine/formats/stored_reader.hpp"
#include "engine/pipeline/tally/collectors.hpp"
#include "engine/pipeline/tally/running_set.hpp"

namespace bitsieve {

/// Takes stored sets to the aggregator. Roaring's containers are already tallies, and become chunks as they
/// are: planes if they are dense, else sorted keys. Bare values join the collector's batches.
class StoredCollector {
 public:
  StoredCollector(Workspace& workspace, const Rule& rule, KeyType type, Collector& collector,
                  Aggregator& aggregator);

  InputStats read(const std::vector<Input>& inputs, std::size_t index);
  /// Whether the next input joins the last in a running set, and so needs no group of its own.
  [[nodiscard]] bool is_running() const { return is_running_; }

 private:
  struct Slot {
    StoredPiece piece;
    std::uint64_t bytes_consumed = 0;
    std::exception_ptr fault;
    /// Containers of the running set.
    std::pair<std::size_t, std::size_t> replayed;
  };

  /// How many of the next few inputs could join this one in a running set.
  [[nodiscard]] std::size_t followers(const std::vector<Input>& inputs, std::size_t index) const;
  InputStats read_pieces(const Input& input);
  void decode(const Input& input, const StoredPiece& piece);
  void hand_over_running_set();
  /// Makes chunks of what `fill` gives to its sink.
  void add_chunks(const std::function<void(ValueSink&)>& fill);
  /// Runs a pipeline until `start` says false, with pauses for folding.
  void run_to_end(const std::function<bool(Slot&)>& start, std::vector<Stage> stages);

  Workspace& workspace_;
  const Rule& rule_;
  KeyType type_;
  Collector& collector_;
  Aggregator& aggregator_;
  std::vector<Slot> slots_;
  PerThread<ChunkWriter> writers_;
  RunningSet running_;
  bool is_running_ = false;
};

}  // namespace bitsieve
