#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/formats/number_parser.hpp"
#include "engine/pipeline/aggregator.hpp"
#include "engine/pipeline/partitioner.hpp"
#include "engine/pipeline/scanner.hpp"

namespace bitsieve {

/// Parses records into a batch for each thread, and hands the batches to the aggregator, partitioned.
class NumberCollector final : public RecordConsumer {
 public:
  NumberCollector(Workspace& workspace, KeyType type, Need need, const LineDialect& dialect,
                  Aggregator& aggregator);

  [[nodiscard]] bool is_header(std::string_view record) const override {
    return NumberParser::is_header(record);
  }
  void take(const Records& records, RowReport& report) override;
  void between_blocks() override;
  [[nodiscard]] bool wants_pause() const override { return aggregator_.wants_fold(); }
  void while_paused() override;

  /// Hands over what every thread still holds.
  void flush();

 private:
  struct Worker {
    NumberParser parser;
    Partitioner partitioner;
    std::array<KeyBatch, 2> batches{};  // Natural, negative.
  };

  void hand_over(Worker& worker, bool negative);
  KeyBatch& make_room(Worker& worker, bool negative, std::size_t keys);

  Workspace& workspace_;
  KeyType type_;
  Need need_;
  const LineDialect& dialect_;
  Aggregator& aggregator_;
  std::vector<std::unique_ptr<Worker>> workers_;  // By thread.
};

}  // namespace bitsieve
