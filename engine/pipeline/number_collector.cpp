#include "engine/pipeline/number_collector.hpp"

#include "engine/support/parallel.hpp"

namespace bitsieve {

NumberCollector::NumberCollector(Workspace& workspace, KeyType type, Need need, const LineDialect& dialect,
                                 Aggregator& aggregator)
    : workspace_(workspace),
      type_(type),
      need_(need),
      dialect_(dialect),
      aggregator_(aggregator),
      workers_(workspace.budget.threads) {}

void NumberCollector::take(const Records& records, RowReport& report) {
  if (records.count == 0) return;
  std::unique_ptr<Worker>& worker = workers_[thread_index()];
  if (!worker)
    worker =
        std::make_unique<Worker>(Worker{.parser = {type_, dialect_}, .partitioner = {workspace_, need_}});
  KeyBatch& natural = make_room(*worker, false, records.count);
  KeyBatch& negative = make_room(*worker, true, records.count);
  ParsedNumbers out{.natural = natural.end(), .negative = negative.end()};
  worker->parser.parse(records, out, report);
  natural.grow_to(out.natural);
  negative.grow_to(out.negative);
}

KeyBatch& NumberCollector::make_room(Worker& worker, bool negative, std::size_t keys) {
  KeyBatch& batch = worker.batches[negative ? 1 : 0];
  if (batch.keys().size() + keys <= batch.capacity()) return batch;
  // The first batch is too small for a huge page, which a small job would pay for and not fill.
  const std::size_t full = workspace_.budget.batch_keys;
  const std::size_t capacity = batch.capacity() == 0 ? std::min(full, 2 * RecordCutter::max_records) : full;
  hand_over(worker, negative);
  batch.restart(std::max(keys, capacity));
  return batch;
}

void NumberCollector::between_blocks() {
  const std::unique_ptr<Worker>& worker = workers_[thread_index()];
  if (!worker) return;
  for (const bool negative : {false, true}) {
    if (worker->batches[negative ? 1 : 0].keys().size() >= workspace_.budget.batch_keys / 8 * 7)
      hand_over(*worker, negative);
  }
}

void NumberCollector::hand_over(Worker& worker, bool negative) {
  KeyBatch& batch = worker.batches[negative ? 1 : 0];
  if (batch.keys().empty()) return;
  aggregator_.add(negative, worker.partitioner.partition(batch), batch.sampled());
  batch.restart(batch.capacity());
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
