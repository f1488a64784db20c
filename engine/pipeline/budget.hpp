// How a job's memory cap is shared out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bitsieve/jobs.hpp"

namespace bitsieve {

struct Budget {
  unsigned threads;

  // Reading.
  std::size_t block_bytes;
  /// More than one lets a thread read on while another writes.
  std::size_t blocks_a_thread;
  /// A thread partitions its keys once it has this many.
  std::size_t batch_keys;
  /// A batch is cut into at most 2^bucket_bits buckets, or twice that for a tally of two planes.
  unsigned bucket_bits;

  // Storing.
  std::size_t page_bytes;
  /// For the pages that hold keys and tallies; the rest is spilled.
  std::size_t store_bytes;
  /// Fewer unfolded bytes than this are never worth folding.
  std::size_t min_fold_bytes;
  /// The most spilled runs that one merge reads.
  std::size_t fan_in;
  /// So many finished groups are combined, however little memory they take.
  std::size_t groups_a_tier;
  /// For a RunningSet.
  std::size_t running_set_bytes = 0;

  /// What the system can cache of the job's files, at best.
  std::uint64_t file_cache_bytes = UINT64_MAX;

  // Tallying. A leaf is cut down to the first size of each pair where that is free, to the second at any
  // cost.
  std::size_t leaf_keys;
  std::size_t max_leaf_keys;
  std::uint64_t plane_bits;
  std::uint64_t max_plane_bits;
  /// A leaf no wider than this is never cut, however many keys it has. A power of two, from 64.
  std::uint64_t narrow_span;
  /// So that no thread waits while another writes.
  std::size_t spare_leaf_slots = 1;

  // Sifting. Both are powers of two, with no fewer partitions than shards.
  std::size_t shards;
  std::size_t partitions;
  /// Fewer make tests meet different keys with equal hashes.
  unsigned hash_bits = 64;

  // Writing.
  std::size_t text_bytes;
  std::size_t ranking_bytes;

  /// A decoder's window may take codec_bytes, or if it is more, a part of what the cap has above a floor.
  struct Window {
    std::uint64_t cap = UINT64_MAX;
    std::uint64_t floor = 0;
    std::uint64_t parts = 1;

    [[nodiscard]] std::uint64_t bytes() const;
  } window{};

  /// A block's keys or results take no more, unless it has a very long row.
  [[nodiscard]] std::size_t usual_block_text() const { return 6 * block_bytes; }

  [[nodiscard]] std::size_t block_slots() const { return blocks_a_thread * threads; }
  [[nodiscard]] std::size_t leaf_slots() const { return threads == 1 ? 1 : threads + spare_leaf_slots; }
};

/// Which parts do a job's work: those for 64-bit keys, or the sifter.
enum class Plan : std::uint8_t { aggregate, sift };

/// The shares for `memory` bytes and at most `threads` threads. `ranking` sets some aside for --top, and
/// `compresses` is about the output.
Budget share_out(std::uint64_t memory, unsigned threads, bool ranking, Plan plan = Plan::aggregate,
                 bool compresses = false);

/// The same for a job, with the machine's defaults, beside a filter of `filter_bytes`. Throws BadArgument, or
/// LimitExceeded if too little is left.
[[nodiscard]] Budget budget_for(const Options& options, const std::vector<Input>& inputs,
                                const Output& output, Plan plan, std::uint64_t filter_bytes = 0);

/// Throws as that does, for a job that reads nothing but filters.
void check_filter_fits(std::uint64_t filter_bytes, const Output& output, const Options& options);

/// Throws LimitExceeded if an input's decoder takes too much, once so many bytes have gone through its
/// window.
void check_window(const Budget& budget, std::string_view name, std::uint64_t window, std::uint64_t decoded);

}  // namespace bitsieve
