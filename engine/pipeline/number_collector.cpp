#include "engine/pipeline/number_collector.hpp"

#include "engine/support/parallel.hpp"

namespace bitsieve {

NumberCollector::NumberCollector(Workspace& workspace, KeyType type, const LineDialect& dialect,
                                 Aggregator& aggregator)
    : workspace_(workspace),
      type_(type),
      dialect_(dialect),
      aggregator_(aggregator),
      workers_(workspace.budget.threads) {}

void NumberCollector::take(const Records& records, RowReport& report) {
  if (records.count == 0) return;
  std::unique_ptr<Worker>& worker = workers_[thread_index()];
  if (!worker)
    worker =
        std::make_unique<Worker>(Worker{.parser = {type_, dialect_}, .partitioner = Partitioner(workspace_)});
  ParsedNumbers out{.natural = make_room(*worker, false, records.count),
                    .negative = make_room(*worker, true, records.count)};
  worker->parser.parse(records, out, report);
  auto& [natural, negative] = worker->batches;
  natural.count = static_cast<std::size_t>(out.natural - natural.keys.data());
  negative.count = static_cast<std::size_t>(out.negative - negative.keys.data());
}

std::uint64_t* NumberCollector::make_room(Worker& worker, bool negative, std::size_t keys) {
  Batch& batch = worker.batches[negative ? 1 : 0];
  if (batch.count + keys > batch.capacity) {
    // The first batch is too small for a huge page, which a small job would pay for and not fill.
    const std::size_t full = workspace_.budget.batch_keys;
    const std::size_t capacity =
        std::max(keys, batch.capacity == 0 ? std::min(full, 2 * RecordCutter::max_records) : full);
    hand_over(worker, negative);
    batch.keys.room_for(capacity);
    batch.capacity = capacity;
  }
  return batch.keys.data() + batch.count;
}

void NumberCollector::between_blocks() {
  const std::unique_ptr<Worker>& worker = workers_[thread_index()];
  if (!worker) return;
  for (const bool negative : {false, true}) {
    if (worker->batches[negative ? 1 : 0].count >= workspace_.budget.batch_keys / 8 * 7)
      hand_over(*worker, negative);
  }
}

void NumberCollector::hand_over(Worker& worker, bool negative) {
  Batch& batch = worker.batches[negative ? 1 : 0];
  const std::span keys(batch.keys.data(), std::exchange(batch.count, 0));
  if (keys.empty()) return;
  const std::vector<std::uint64_t> sampled =
      KeySample::candidates(keys, aggregator_.sample_threshold(negative));
  aggregator_.add(negative, worker.partitioner.partition(keys), sampled);
}

void NumberCollector::while_paused() {
  for (const std::unique_ptr<Worker>& worker : workers_) {
    if (worker) worker->partitioner.finish();
  }
  aggregator_.fold();
}

void NumberCollector::flush() {
  parallel_ranges(workers_.size(), [&](std::size_t begin, std::size_t end) {
    for (const std::unique_ptr<Worker>& worker : std::span(workers_).subspan(begin, end - begin)) {
      if (!worker) continue;
      hand_over(*worker, false);
      hand_over(*worker, true);
    }
  });
}

}  // namespace bitsieve
