#include "engine/pipeline/filter/filter_consumers.hpp"

#include <algorithm>

#include "engine/structures/filter_internals.hpp"

namespace bitsieve {

FilterFiller::FilterFiller(const Budget& budget, const LineDialect& dialect, Filter& filter)
    : filter_(filter),
      batch_keys_(budget.batch_keys / 2),
      workers_(budget.threads, [&] { return Worker{.hasher = {hashing_of(filter), dialect}}; }) {}

void FilterFiller::take(std::size_t /*slot*/, const Rows& rows, RowReport& report) {
  Worker& worker = workers_.local();
  const Hashes hashes = worker.hasher.hash(rows, report).hashes;
  worker.hashes.append_range(hashes);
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
      workers_(budget.threads, [&] { return Worker{.hasher = {hashing_of(filter), dialect}}; }) {}

void FilterSieve::take(std::size_t slot, const Rows& rows, RowReport& report) {
  constexpr std::size_t enough_rows = 2048;  // Many times what the kernel fetches ahead.
  Worker& worker = workers_.local();
  const HashedRows hashed = worker.hasher.hash(rows, report);
  const auto first = static_cast<std::uint32_t>(worker.begins.size());
  worker.text = rows.rows.text;
  worker.begins.append({rows.rows.begins, rows.count()});
  worker.ends.append({rows.rows.ends, rows.count()});
  worker.hashes.append(hashed.hashes);
  const std::size_t keys = hashed.hashes.size();
  worker.keyed.grow_to(std::transform(hashed.rows, hashed.rows + keys, worker.keyed.room(keys),
                                      [first](std::uint32_t row) { return first + row; }));
  if (wanted_hit_ == 0 && keys < rows.count()) {
    for (std::uint32_t row = 0; row < rows.count(); ++row) {
      if (rows.lacks_key(row)) worker.keyless.push_back(first + row);
    }
  }
  if (worker.begins.size() >= enough_rows) sieve(worker, findings_[slot]);
}

void FilterSieve::sieve(Worker& worker, Findings& findings) const {
  const std::size_t keys = worker.hashes.size();
  std::uint8_t* const hits = worker.hits.resize(keys);
  FilterInternals::test(filter_, worker.hashes.span(), hits);
  // Listed first, as a branch on each verdict could not be predicted.
  const std::uint32_t* const keyed = worker.keyed.data();
  std::uint32_t* const chosen = worker.chosen.resize(worker.begins.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < keys; ++i) {
    chosen[count] = keyed[i];
    count += hits[i] == wanted_hit_ ? 1U : 0U;
  }
  std::uint32_t* const end = std::ranges::copy(worker.keyless.span(), chosen + count).out;
  std::inplace_merge(chosen, chosen + count, end);

  const FindingSink::Wants wants = delivery_.wants();
  findings.add_rows({.text = worker.text,
                     .begins = worker.begins.data(),
                     .ends = worker.ends.data(),
                     .count = worker.begins.size()},
                    {chosen, end}, wants.text ? &dialect_ : nullptr, wants.items, 0);
  for (auto* list : {&worker.begins, &worker.ends, &worker.keyed, &worker.keyless}) list->clear();
  worker.hashes.clear();
}

std::vector<Stage> FilterSieve::later_stages() {
  return {Stage::in_order([this](std::size_t slot) {
    delivery_.commit(findings_[slot]);
    findings_[slot].clear(budget_.usual_block_text());
  })};
}

}  // namespace bitsieve
