// The consumers that take rows to the aggregator.
#pragma once

#include <array>

#include "bitsieve/filter.hpp"
#include "engine/formats/row_hasher.hpp"
#include "engine/pipeline/scanner.hpp"
#include "engine/pipeline/tally/aggregator.hpp"
#include "engine/pipeline/tally/partitioner.hpp"

namespace bitsieve {

/// Gathers 64-bit keys in a batch for each thread, and hands the batches to the aggregator, partitioned.
class Collector : public RowConsumer {
 public:
  Collector(Workspace& workspace, Need need, Aggregator& aggregator);

  std::vector<Stage> later_stages() override;
  [[nodiscard]] bool wants_pause() const override { return aggregator_.wants_fold(); }
  void while_paused() override;

  /// May be called from many threads at once.
  void add_natural(std::span<const std::uint64_t> keys);
  /// Hands over what every thread still holds.
  void flush();

 protected:
  /// The calling thread's batch, with room for so many more keys.
  KeyBatch& batch_with_room(bool negative, std::size_t keys);

 private:
  struct Worker {
    Partitioner partitioner;
    std::array<KeyBatch, 2> batches{};  // Natural, negative.
  };

  void hand_over(Worker& worker, bool negative);

  const Budget& budget_;
  PagePool& pool_;
  Aggregator& aggregator_;
  PerThread<Worker> workers_;
};

/// Collects integers and addresses.
class NumberCollector final : public Collector {
 public:
  NumberCollector(Workspace& workspace, KeyType type, Need need, const LineDialect& dialect,
                  Aggregator& aggregator);

  void take(std::size_t slot, const Rows& rows, RowReport& report) override;

 private:
  PerThread<NumberParser> parsers_;
};

/// Collects the hashes that a filter takes. Unless `holder` is null, a key that it surely lacks is invalid.
class HashCollector final : public Collector {
 public:
  HashCollector(Workspace& workspace, const Hashing& hashing, const LineDialect& dialect,
                Aggregator& aggregator, const Filter* holder);

  void take(std::size_t slot, const Rows& rows, RowReport& report) override;

 private:
  const Filter* holder_;
  PerThread<RowHasher> hashers_;
};

}  // namespace bitsieve
