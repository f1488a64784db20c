// The consumers that take rows straight to a filter.
#pragma once

#include <atomic>
#include <vector>

#include "bitsieve/filter_jobs.hpp"
#include "engine/formats/row_hasher.hpp"
#include "engine/pipeline/scanner.hpp"
#include "engine/pipeline/tally/key_sample.hpp"
#include "engine/pipeline/text_delivery.hpp"

namespace bitsieve {

/// Inserts keys into a filter for which repeats do not matter. Threads gather hashes, and reading pauses
/// while they are inserted, so that no write needs a lock.
class FilterFiller final : public RowConsumer {
 public:
  FilterFiller(const Budget& budget, const LineDialect& dialect, Filter& filter);

  void take(std::size_t slot, const Rows& rows, RowReport& report) override;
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

/// Delivers the rows that get the wanted verdict, in input order. A row without a key is absent.
class FilterSieve final : public RowConsumer {
 public:
  FilterSieve(const Budget& budget, const LineDialect& dialect, const Filter& filter, Verdict wanted,
              TextDelivery& delivery);

  [[nodiscard]] bool answers_at_once(std::size_t /*index*/) const override { return delivery_.is_live(); }
  void begin_input(std::size_t /*index*/, const OpenedInput& input) override { delivery_.take_header(input); }
  void take(std::size_t slot, const Rows& rows, RowReport& report) override;
  void end_block(std::size_t slot) override { sieve(workers_.local(), findings_[slot]); }
  std::vector<Stage> later_stages() override;

 private:
  /// Collects the rows of several pieces, as one has too few keys to keep memory busy.
  struct Worker {
    RowHasher hasher;
    const char* text = nullptr;
    Growing<std::uint32_t> begins{};
    Growing<std::uint32_t> ends{};
    Growing<std::uint64_t> hashes{};
    // Indexes of rows: one for each hash, and those that are wanted for having no key.
    Growing<std::uint32_t> keyed{};
    Growing<std::uint32_t> keyless{};
    // For sieve() alone.
    Growing<std::uint8_t> hits{};
    Growing<std::uint32_t> chosen{};
  };

  void sieve(Worker& worker, Findings& findings) const;

  const Budget& budget_;
  const LineDialect& dialect_;
  const Filter& filter_;
  std::uint8_t wanted_hit_;
  TextDelivery& delivery_;
  std::vector<Findings> findings_;
  PerThread<Worker> workers_;
};

}  // namespace bitsieve
