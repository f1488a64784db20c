#include "engine/pipeline/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bitsieve/error.hpp"
#include "engine/formats/line_dialect.hpp"
#include "engine/support/machine.hpp"
#include "engine/support/parallel.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t kib = std::size_t{1} << 10;
constexpr std::size_t mib = std::size_t{1} << 20;

/// Code, libraries and stacks, and the one buffer that can hold the longest row.
constexpr std::size_t fixed_bytes = (12 * mib) + max_row_bytes;

/// Enough for that, one thread and a few megabytes of store.
constexpr std::size_t min_shared_bytes = 56 * mib;

/// The most that the threads' own buffers can reach. Reading and tallying add up, as folds come between
/// reads.
std::size_t working_bytes(const Budget& budget) {
  // A batch for each sign, the partitioner's scratch, and the pages that a batch adds while a fold is
  // pending.
  const std::size_t reading = (4 * sizeof(std::uint64_t) * budget.batch_keys) + mib;
  // Keys and weights, twice over for merging, with a quarter's room to grow; then the same once as pages.
  const std::size_t runs = 7 * sizeof(std::uint64_t) * budget.max_leaf_keys;
  const std::size_t planes = 4 * budget.max_plane_bits / 8;
  return (budget.threads * reading) + (budget.block_slots() * budget.block_bytes) +
         (budget.leaf_slots() * (runs + planes + budget.text_bytes));
}

}  // namespace

Budget share_out(std::uint64_t memory, unsigned threads, bool ranking) {
  Budget budget{};
  // Half of a second-level cache, so that what the system has just copied is still there to be parsed.
  budget.block_bytes = 256 * kib;
  budget.bucket_bits = 10;
  budget.page_bytes = 64 * kib;
  budget.min_fold_bytes = 16 * mib;
  budget.groups_a_tier = 256;
  budget.leaf_keys = 64 * kib;
  budget.plane_bits = 2 * mib;
  budget.narrow_span = budget.leaf_keys / 4;

  const auto size_buffers = [&] {
    const std::uint64_t each = std::bit_floor(memory / budget.threads);
    budget.batch_keys = std::clamp<std::uint64_t>(each / 512, 64 * kib, 512 * kib);
    budget.max_leaf_keys = std::clamp<std::uint64_t>(each / 1024, 64 * kib, 8 * mib);
    budget.max_plane_bits = std::clamp<std::uint64_t>(each / 16, 4 * mib, 16 * mib);
    budget.text_bytes = std::clamp<std::uint64_t>(each / 64, mib, 8 * mib);
  };
  for (budget.threads = threads;; --budget.threads) {
    size_buffers();
    if (budget.threads == 1 || working_bytes(budget) <= memory / 5 * 2) break;
  }

  const std::size_t rest = memory - fixed_bytes - working_bytes(budget);
  budget.ranking_bytes = ranking ? rest / 3 : 0;
  // A thirty-second goes to the lists that describe the pages.
  budget.store_bytes = (rest - budget.ranking_bytes) / 32 * 31;
  // Each run may hold on to two part-used pages, and those should leave half of the store free.
  budget.fan_in = std::min<std::size_t>(budget.store_bytes / budget.page_bytes / 4, 1024);
  return budget;
}

Budget budget_for(const Options& options, const std::vector<Input>& inputs, std::uint64_t filter_bytes) {
  if (options.memory && *options.memory < Options::min_memory)
    throw BadArgument("--memory must be at least 128M");
  if (options.threads == 0) throw BadArgument("--threads must be at least 1");
  const CgroupLimits cgroup = read_cgroup_limits();
  const std::uint64_t allowed = std::min(physical_memory(), cgroup.memory.value_or(UINT64_MAX));
  const unsigned threads =
      std::min(available_threads(), options.threads.value_or(cgroup.cores.value_or(UINT32_MAX)));
  const std::uint64_t cap = options.memory.value_or(std::max(allowed / 2, Options::min_memory));

  // Each input's description, statistics and copies of its name: little, until there are 100,000 of them.
  std::uint64_t reserved = filter_bytes;
  for (const Input& input : inputs) reserved += 384 + (4 * input.name.size());
  if (reserved + min_shared_bytes > cap) {
    const std::uint64_t needed = ((reserved + min_shared_bytes) / mib) + 1;
    const std::string cause = filter_bytes > reserved / 2
                                  ? fmt::format("a filter of {} MiB", filter_bytes / mib)
                                  : "so many inputs";
    throw LimitExceeded(
        fmt::format("with {} the job needs --memory {}M or more, and has {}M", cause, needed, cap / mib),
        needed * mib);
  }
  return share_out(cap - reserved, threads, options.top.has_value());
}

}  // namespace bitsieve
