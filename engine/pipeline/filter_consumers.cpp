#include "engine/pipeline/filter_consumers.hpp"

#include <array>

#include "engine/structures/filter_internals.hpp"

namespace bitsieve {
namespace {

void print_row(const LineDialect& dialect, const Records& records, std::size_t i, std::string& out) {
  const std::string_view row = record_at(records, i);
  const std::size_t end_bytes = dialect.line_end_bytes(row.data() + row.size());
  out.append(row.data(), row.size() + end_bytes);
  if (end_bytes == 0) out += dialect.line_end();
}

}  // namespace

FilterFiller::FilterFiller(const Budget& budget, const LineDialect& dialect, Filter& filter)
    : filter_(filter),
      batch_keys_(budget.batch_keys / 2),
      workers_(budget.threads, [&] { return Worker{.hasher = {filter.key_type(), dialect}}; }) {}

void FilterFiller::take(const Records& records, RowReport& report) {
  Worker& worker = workers_.local();
  const Hashes hashes = worker.hasher.hash(records, report).hashes;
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

FilterSieve::FilterSieve(Workspace& workspace, const LineDialect& dialect, const Filter& filter,
                         Verdict wanted, Writer* writer)
    : progress_(workspace.monitor.progress()),
      dialect_(dialect),
      filter_(filter),
      wanted_hit_(wanted == Verdict::maybe_present ? 1 : 0),
      writer_(writer),
      hashers_(workspace.budget.threads, [&] { return RowHasher(filter.key_type(), dialect); }) {}

// A guessed header waits for a row to follow it. Alone it is more likely a mistyped key, and would read as a
// hit.
void FilterSieve::take_header(const Records& header, std::size_t input, bool declared) {
  if (input != 0 || writer_ == nullptr) return;
  print_row(dialect_, header, 0, unwritten_header_);
  if (declared) writer_->write(std::exchange(unwritten_header_, {}));
}

void FilterSieve::take(const Records& records, RowReport& report) {
  const HashedRows rows = hashers_.local().hash(records, report);
  std::array<std::uint8_t, RecordCutter::max_records> hits;
  FilterInternals::test(filter_, rows.hashes, hits.data());
  // Listed first, as a branch on each verdict could not be predicted.
  std::array<std::uint32_t, RecordCutter::max_records> chosen;
  std::size_t count = 0;
  for (std::size_t i = 0; i < rows.hashes.size(); ++i) {
    chosen[count] = rows.records[i];
    count += hits[i] == wanted_hit_ ? 1U : 0U;
  }
  report.results += count;
  if (writer_ == nullptr) return;
  for (const std::uint32_t record : std::span(chosen).first(count))
    print_row(dialect_, records, record, report.printed);
}

void FilterSieve::commit(const RowReport& report) {
  progress_.results += report.results;
  if (report.rows > 0 && !unwritten_header_.empty()) writer_->write(std::exchange(unwritten_header_, {}));
  if (!report.printed.empty()) writer_->write(report.printed);
}

}  // namespace bitsieve
