// The consumers that take records straight to a filter.
#pragma once

#include <atomic>
#include <vector>

#include "bitsieve/filter_jobs.hpp"
#include "engine/formats/row_hasher.hpp"
#include "engine/pipeline/key_sample.hpp"
#include "engine/pipeline/scanner.hpp"

namespace bitsieve {

/// Inserts keys into a filter for which repeats do not matter. Threads gather hashes, and reading pauses
/// while they are inserted, so that no write needs a lock.
class FilterFiller final : public RecordConsumer {
 public:
  FilterFiller(const Budget& budget, const LineDialect& dialect, Filter& filter);

  [[nodiscard]] bool is_header(std::string_view record) const override {
    return RowHasher::is_header(filter_.key_type(), record);
  }
  void take(const Records& records, RowReport& report) override;
  [[nodiscard]] bool wants_pause() const override { return full_.load(std::memory_order_relaxed); }
  void while_paused() override;

  /// A likely bound on the distinct keys inserted.
  [[nodiscard]] double most_keys() const { return sample_.most_keys(); }

 private:
  struct Worker {
    RowHasher hasher;
    std::vector<std::uint64_t> hashes{};
    std::vector<std::uint64_t> sampled{};
  };

  /// One key in 64, which is enough to size even the smallest filter that they overfill.
  static constexpr std::uint32_t sample_threshold = std::uint32_t{1} << 26;

  Filter& filter_;
  std::size_t batch_keys_;
  PerThread<Worker> workers_;
  std::atomic<bool> full_ = false;
  KeySample sample_{sample_threshold};
};

/// Writes the rows that get the wanted verdict, in input order.
class FilterSieve final : public RecordConsumer {
 public:
  /// Only counts them if `writer` is null.
  FilterSieve(Workspace& workspace, const LineDialect& dialect, const Filter& filter, Verdict wanted,
              Writer* writer);

  [[nodiscard]] bool is_header(std::string_view record) const override {
    return RowHasher::is_header(filter_.key_type(), record);
  }
  void take_header(const Records& header, std::size_t input, bool declared) override;
  void take(const Records& records, RowReport& report) override;
  void commit(const RowReport& report) override;

 private:
  Progress& progress_;
  const LineDialect& dialect_;
  const Filter& filter_;
  std::uint8_t wanted_hit_;
  Writer* writer_;
  std::string unwritten_header_;
  PerThread<RowHasher> hashers_;
};

}  // namespace bitsieve
