#include "engine/pipeline/tally/collectors.hpp"

#include <fmt/format.h>

#include "engine/structures/filter_internals.hpp"

namespace bitsieve {

Collector::Collector(Workspace& workspace, Need need, Aggregator& aggregator)
    : budget_(workspace.budget),
      pool_(workspace.pool),
      aggregator_(aggregator),
      workers_(budget_.threads, [&workspace, need] { return Worker{.partitioner = {workspace, need}}; }) {}

KeyBatch& Collector::batch_with_room(bool negative, std::size_t keys) {
  Worker& worker = workers_.local();
  KeyBatch& batch = worker.batches[negative ? 1 : 0];
  if (batch.keys().size() + keys <= batch.capacity()) return batch;
  // The first batch is too small for a huge page, which a small job would pay for and not fill.
  const std::size_t full = budget_.batch_keys;
  const std::size_t capacity = batch.capacity() == 0 ? std::min(full, 2 * RecordCutter::max_records) : full;
  hand_over(worker, negative);
  batch.restart(std::max(keys, capacity));
  return batch;
}

// Partitioning is long work, which at this stage holds up no other thread.
std::vector<Stage> Collector::later_stages() {
  return {Stage::parallel([this](std::size_t) {
    Worker& worker = workers_.local();
    for (const bool negative : {false, true}) {
      if (worker.batches[negative ? 1 : 0].keys().size() >= budget_.batch_keys / 8 * 7)
        hand_over(worker, negative);
    }
    pool_.warm_up(budget_.store_bytes);
  })};
}

void Collector::add_natural(std::span<const std::uint64_t> keys) {
  KeyBatch& batch = batch_with_room(false, keys.size());
  batch.grow_to(std::ranges::copy(keys, batch.end()).out);
}

void Collector::hand_over(Worker& worker, bool negative) {
  KeyBatch& batch = worker.batches[negative ? 1 : 0];
  if (batch.keys().empty()) return;
  aggregator_.add(negative, worker.partitioner.partition(batch), batch.sampled());
  batch.restart(batch.capacity());
}

void Collector::while_paused() {
  for (Worker* worker : workers_.all()) worker->partitioner.finish();
  aggregator_.fold();
}

void Collector::flush() {
  const std::vector<Worker*> workers = workers_.all();
  parallel_ranges(workers.size(), [&](std::size_t begin, std::size_t end) {
    for (Worker* worker : std::span(workers).subspan(begin, end - begin)) {
      hand_over(*worker, false);
      hand_over(*worker, true);
    }
  });
}

NumberCollector::NumberCollector(Workspace& workspace, KeyType type, Need need, const LineDialect& dialect,
                                 Aggregator& aggregator)
    : Collector(workspace, need, aggregator),
      parsers_(workspace.budget.threads, [type, &dialect] { return NumberParser(type, dialect); }) {}

void NumberCollector::take(std::size_t /*slot*/, const Rows& rows, RowReport& report) {
  KeyBatch& natural = batch_with_room(false, rows.count());
  KeyBatch& negative = batch_with_room(true, rows.count());
  ParsedNumbers out{.natural = natural.end(), .negative = negative.end()};
  parsers_.local().parse(rows.keys, out, report);
  natural.grow_to(out.natural);
  negative.grow_to(out.negative);
}

HashCollector::HashCollector(Workspace& workspace, const Hashing& hashing, const LineDialect& dialect,
                             Aggregator& aggregator, const Filter* holder)
    : Collector(workspace, Need::membership, aggregator),
      holder_(holder),
      hashers_(workspace.budget.threads, [hashing, &dialect] { return RowHasher(hashing, dialect); }) {}

void HashCollector::take(std::size_t /*slot*/, const Rows& rows, RowReport& report) {
  const HashedRows hashed = hashers_.local().hash(rows, report);
  if (holder_ == nullptr) {
    add_natural(hashed.hashes);
    return;
  }
  KeyBatch& batch = batch_with_room(false, hashed.hashes.size());
  std::array<std::uint8_t, RecordCutter::max_records> held;
  FilterInternals::test(*holder_, hashed.hashes, held.data());
  std::uint64_t* out = batch.end();
  for (std::size_t i = 0; i < hashed.hashes.size(); ++i) {
    if (held[i] != 0) {
      *out++ = hashed.hashes[i];
    } else if (report.add_invalid(rows.rows.begins[hashed.rows[i]])) {
      report.fault = fmt::format("'{}' is not in the filter, so it cannot be removed",
                                 printable(record_at(rows.keys, hashed.rows[i]), shown_row_bytes));
    }
  }
  batch.grow_to(out);
}

}  // namespace bitsieve
