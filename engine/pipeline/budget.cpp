#include "engine/pipeline/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bitsieve/error.hpp"
#include "engine/formats/input_kinds.hpp"
#include "engine/formats/line_dialect.hpp"
#include "engine/io/file_names.hpp"
#include "engine/support/machine.hpp"
#include "engine/support/parallel.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t kib = std::size_t{1} << 10;
constexpr std::size_t mib = std::size_t{1} << 20;

/// Code, libraries and stacks, and the one buffer that can hold the longest row.
constexpr std::size_t fixed_bytes = (12 * mib) + max_row_bytes;

/// Enough for that, a decoder, one thread and a few megabytes of store.
constexpr std::size_t min_shared_bytes = 56 * mib;

/// The most that the threads' own buffers can reach. Reading and tallying add up, as folds come between
/// reads.
std::size_t aggregating_bytes(const Budget& budget) {
  // A batch for each sign, the partitioner's scratch, and the pages that a batch adds while a fold is
  // pending.
  const std::size_t reading = (4 * sizeof(std::uint64_t) * budget.batch_keys) + mib;
  // Keys and weights, twice over for merging, with a quarter's room to grow; then the same once as pages.
  const std::size_t runs = 7 * sizeof(std::uint64_t) * budget.max_leaf_keys;
  const std::size_t planes = 4 * budget.max_plane_bits / 8;
  return (budget.threads * reading) + (budget.block_slots() * 2 * budget.block_bytes) +
         (budget.leaf_slots() * (runs + planes + budget.text_bytes));
}

/// A block of the shortest rows takes this much in all the lists that describe it.
std::size_t sifting_bytes(const Budget& budget) {
  return (budget.block_slots() * 40 * budget.block_bytes) + (budget.threads * mib / 2);
}

bool is_compressed(const Output& output) {
  const auto* const path = std::get_if<std::filesystem::path>(&output.target);
  return path != nullptr && compression_named(*path);
}

/// What a job takes whatever the size of its inputs.
std::uint64_t reserved_bytes(const Options& options, const std::vector<Input>& inputs, const Output& output) {
  std::uint64_t bytes = 0;
  // Each input's description, statistics and copies of its name: little, until there are 100,000 of them.
  for (const Input& input : inputs) bytes += 512 + (4 * input.name.size());
  const bool copies_keys = key_type_for(options, inputs, output) == KeyType::text &&
                           (options.ignore_case || std::ranges::any_of(inputs, [&](const Input& input) {
                              return is_table(input, options);
                            }));
  if (copies_keys) bytes += max_row_bytes;
  return bytes + (is_compressed(output) ? codec_bytes : 0);
}

}  // namespace

std::uint64_t Budget::Window::bytes() const {
  constexpr std::uint64_t largest = (std::uint64_t{2} << 30) + codec_bytes;  // That of zstd --long=31.
  return std::clamp<std::uint64_t>((cap - floor) / parts, codec_bytes, largest);
}

void check_window(const Budget& budget, std::string_view name, std::uint64_t window, std::uint64_t decoded) {
  // A window becomes resident only as it fills, so a small file may have a large one.
  const std::uint64_t share = budget.window.bytes();
  if (window <= share || (decoded + mib <= share && window <= budget.window.cap)) return;
  const std::uint64_t needed = ((budget.window.floor + (budget.window.parts * window)) / mib) + 1;
  throw LimitExceeded(fmt::format("{}: it is compressed with a window of {} MiB, so the job needs --memory "
                                  "{}M or more, and has {}M; or unpack it through a pipe",
                                  printable(name), window / mib, needed, budget.window.cap / mib),
                      needed * mib);
}

Budget share_out(std::uint64_t memory, unsigned threads, bool ranking, Plan plan, bool compresses) {
  const bool sifts = plan == Plan::sift;
  Budget budget{};
  // A thread that reads on leaves its waiting block to another. Measured: where the cores share no cache,
  // that costs the sifter, with its many stages in order, a sixth of its time. Waiting for a compressor costs
  // more.
  budget.blocks_a_thread = sifts && !compresses ? 1 : 4;
  budget.bucket_bits = 10;
  budget.page_bytes = 64 * kib;
  budget.min_fold_bytes = 16 * mib;
  budget.groups_a_tier = 256;
  budget.leaf_keys = 64 * kib;
  budget.plane_bits = 2 * mib;
  budget.narrow_span = budget.leaf_keys / 4;

  const auto size_buffers = [&] {
    const std::uint64_t each = std::bit_floor(memory / budget.threads);
    // Half of a second-level cache, so that what the system has just copied is still there to be parsed.
    budget.block_bytes =
        sifts ? std::clamp<std::uint64_t>(each / 128 / budget.blocks_a_thread, 32 * kib, 256 * kib)
              : 256 * kib;
    budget.batch_keys = std::clamp<std::uint64_t>(each / 512, 64 * kib, 512 * kib);
    budget.max_leaf_keys = std::clamp<std::uint64_t>(each / 1024, 64 * kib, 8 * mib);
    budget.max_plane_bits = std::clamp<std::uint64_t>(each / 16, 4 * mib, 16 * mib);
    budget.spare_leaf_slots = each >= 1024 * mib ? 6 : 1;
    budget.text_bytes = std::clamp<std::uint64_t>(each / 64, mib, 8 * mib);
  };
  const auto working_bytes = [&] { return sifts ? sifting_bytes(budget) : aggregating_bytes(budget); };
  for (budget.threads = threads;; --budget.threads) {
    size_buffers();
    if (budget.threads == 1 || working_bytes() <= (sifts ? memory / 3 : memory / 5 * 2)) break;
  }

  // The sifter also copies a row, to print it or to note it.
  const std::size_t rest = memory - fixed_bytes - (sifts ? max_row_bytes : 0) - working_bytes();
  budget.ranking_bytes = ranking ? rest / 3 : 0;
  // A thirty-second goes to the lists that describe the pages.
  budget.store_bytes = (rest - budget.ranking_bytes) / 32 * 31;
  // Each run may hold on to two part-used pages, and those should leave half of the store free.
  budget.fan_in = std::min<std::size_t>(budget.store_bytes / budget.page_bytes / 4, 1024);
  // With several shards to a thread, two batches seldom want the same one.
  budget.shards = std::clamp<std::size_t>(std::bit_ceil(4 * budget.threads), 8, 64);
  budget.partitions = std::clamp<std::size_t>(std::bit_floor(budget.fan_in), budget.shards, 256);
  return budget;
}

Budget budget_for(const Options& options, const std::vector<Input>& inputs, const Output& output, Plan plan,
                  std::uint64_t filter_bytes) {
  if (options.memory && *options.memory < Options::min_memory)
    throw BadArgument("--memory must be at least 128M");
  if (options.threads == 0) throw BadArgument("--threads must be at least 1");
  const CgroupLimits cgroup = read_cgroup_limits();
  const std::uint64_t allowed = std::min(physical_memory(), cgroup.memory.value_or(UINT64_MAX));
  const unsigned threads =
      std::min(available_threads(), options.threads.value_or(cgroup.cores.value_or(UINT32_MAX)));
  const std::uint64_t cap = options.memory.value_or(std::max(allowed / 2, Options::min_memory));

  const std::uint64_t reserved = filter_bytes + reserved_bytes(options, inputs, output);
  const std::uint64_t floor = reserved + min_shared_bytes + (plan == Plan::sift ? max_row_bytes : 0);
  if (floor > cap) {
    const std::uint64_t needed = (floor / mib) + 1;
    const std::string cause = filter_bytes > 1024 * inputs.size()
                                  ? fmt::format("a filter of {} MiB", filter_bytes / mib)
                                  : "so many inputs";
    throw LimitExceeded(
        fmt::format("with {} the job needs --memory {}M or more, and has {}M", cause, needed, cap / mib),
        needed * mib);
  }
  // What an input holds shows only when it is read, by which time the store may be full.
  const bool expects_window =
      std::ranges::any_of(inputs, [](const Input& input) { return compression_named(input).has_value(); });
  const Budget::Window window{.cap = cap, .floor = floor, .parts = expects_window ? 3U : 16U};
  const auto roaring_inputs = std::ranges::count_if(inputs, is_roaring, &Input::format);
  // No more than all 32-bit values take as planes.
  const std::uint64_t running =
      plan == Plan::aggregate && roaring_inputs > 1 ? std::min((cap - floor) / 4, 520 * mib) : 0;
  Budget budget = share_out(cap - reserved - window.bytes() - running, threads, options.top.has_value(), plan,
                            is_compressed(output));
  budget.running_set_bytes = running;
  budget.window = window;
  budget.file_cache_bytes = allowed;
  return budget;
}

void check_filter_fits(std::uint64_t filter_bytes, const Output& output, const Options& options) {
  std::ignore = budget_for(options, {}, output, Plan::aggregate, filter_bytes);
}

}  // namespace bitsieve
