#include "engine/pipeline/filter/filter_consumers.hpp"

#include <array>

#include "engine/structures/filter_internals.hpp"

namespace bitsieve {

FilterFiller::FilterFiller(const Budget& budget, const LineDialect& dialect, Filter& filter)
    : filter_(filter),
      batch_keys_(budget.batch_keys / 2),
      workers_(budget.threads, [&] { return Worker{.hasher = {hashing_of(filter), dialect}}; }) {}

void FilterFiller::take(std::size_t /*slot*/, const Rows& rows, RowReport& report) {
  Worker& worker = workers_.local();
  const Hashes hashes = worker.hasher.hash(rows, report).hashes;
  worker.hashes.insert(worker.hashes.end(), hashes.begin(), hashes.end());
  KeySample::append_candidates(hashes, sample_threshold, worker.sampled);
  if (worker.hashes.size() >= batch_keys_) full_.store(true, std::memory_order_relaxed);
}

void FilterFiller::while_paused() {
  for (Worker* worker : workers_.all()) {
    FilterInternals::insert(filter_, worker->hashes);
    sample_.add(worker->sampled);
    worker->hashes.clear();
    worker->sampled.clear();
  }
  full_ = false;
}

FilterSieve::FilterSieve(const Budget& budget, const LineDialect& dialect, const Filter& filter,
                         Verdict wanted, TextDelivery& delivery)
    : budget_(budget),
      dialect_(dialect),
      filter_(filter),
      wanted_hit_(wanted == Verdict::maybe_present ? 1 : 0),
      delivery_(delivery),
      findings_(budget.block_slots()),
      hashers_(budget.threads, [&] { return RowHasher(hashing_of(filter), dialect); }) {}

void FilterSieve::take(std::size_t slot, const Rows& rows, RowReport& report) {
  const HashedRows hashed = hashers_.local().hash(rows, report);
  std::array<std::uint8_t, RecordCutter::max_records> hits;
  FilterInternals::test(filter_, hashed.hashes, hits.data());
  // Listed first, as a branch on each verdict could not be predicted.
  std::array<std::uint32_t, RecordCutter::max_records> chosen;
  std::size_t count = 0;
  for (std::size_t i = 0; i < hashed.hashes.size(); ++i) {
    chosen[count] = hashed.rows[i];
    count += hits[i] == wanted_hit_ ? 1U : 0U;
  }
  if (wanted_hit_ == 0 && hashed.hashes.size() < rows.count()) {
    const std::size_t with_keys = count;
    for (std::uint32_t row = 0; row < rows.count(); ++row) {
      if (rows.lacks_key(row)) chosen[count++] = row;
    }
    std::inplace_merge(chosen.data(), chosen.data() + with_keys, chosen.data() + count);
  }
  const FindingSink::Wants wants = delivery_.wants();
  findings_[slot].add_rows(rows.rows, std::span(chosen).first(count), wants.text ? &dialect_ : nullptr,
                           wants.items, 0);
}

std::vector<Stage> FilterSieve::later_stages() {
  return {Stage::in_order([this](std::size_t slot) {
    delivery_.commit(findings_[slot]);
    findings_[slot].clear(budget_.usual_block_text());
  })};
}

}  // namespace bitsieve
