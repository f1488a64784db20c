#pragma once

#include "engine/formats/stored_decoder.hpp"
#include "engine/pipeline/collectors.hpp"

namespace bitsieve {

/// Takes stored sets to the aggregator. Roaring's containers are already tallies, and become chunks as they
/// are: planes if they are dense, else sorted keys. Bare values join the collector's batches.
class StoredCollector {
 public:
  StoredCollector(Workspace& workspace, KeyType type, Collector& collector, Aggregator& aggregator);

  InputStats read(const Input& input);

 private:
  struct Slot {
    StoredPiece piece;
    std::uint64_t bytes_consumed = 0;
    std::exception_ptr fault;
  };
  struct Worker {
    StoredDecoder decoder;
    ChunkWriter writer;
  };

  void decode(const Input& input, const StoredPiece& piece);

  Workspace& workspace_;
  KeyType type_;
  Collector& collector_;
  Aggregator& aggregator_;
  std::vector<Slot> slots_;
  PerThread<Worker> workers_;
};

}  // namespace bitsieve
