#include "engine/pipeline/tally/partitioner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

/// Up to here a chunk of 32-bit halves can span 64 buckets, which is enough to fill a page.
constexpr unsigned max_narrow_shift = 26;

kernels::Buckets choose_buckets(const kernels::KeySummary& summary, std::uint64_t narrowest,
                                unsigned bucket_bits) {
  auto shift = static_cast<unsigned>(std::countr_zero(narrowest));
  while (((summary.most >> shift) - (summary.least >> shift)) >> bucket_bits != 0) ++shift;
  return {.first = summary.least >> shift, .shift = shift};
}

}  // namespace

Partitioner::Partitioner(Workspace& workspace, Need need)
    : budget_(workspace.budget),
      // Two planes fit the cache only if each is half as wide.
      bucket_bits_(budget_.bucket_bits + (need == Need::up_to_three ? 1 : 0)),
      kernels_(active_kernels()),
      writer_(workspace.pool) {}

std::vector<Chunk> Partitioner::partition(const KeyBatch& batch) {
  const std::span<std::uint64_t> keys = set_aside_frequent(batch.keys());
  if (!keys.empty()) {
    const bool changed = keys.size() < batch.keys().size();
    add_by_bucket(keys, changed ? kernels_.keys.summarize(keys.data(), keys.size()) : batch.summary(),
                  scratch_.room_for(batch.capacity()));
  }
  return writer_.take_chunks();
}

// A key that fills much of a batch would make every later step wait on one counter, and no cut can split it.
std::span<std::uint64_t> Partitioner::set_aside_frequent(std::span<std::uint64_t> keys) {
  constexpr std::size_t samples = 256;
  constexpr std::size_t frequent = 8;
  if (keys.size() < samples) return keys;
  std::array<std::uint64_t, samples> sample{};
  std::array<std::uint64_t, samples> repeats{};
  // An uneven stride, lest it fall in step with keys that take turns.
  const std::size_t stride = keys.size() / samples;
  for (std::size_t i = 0; i < samples; ++i) sample[i] = keys[(i * stride) + (i * i % stride)];
  kernels_.sorted.sort(sample.data(), samples, repeats.data());
  const std::size_t distinct = kernels_.sorted.collapse(sample.data(), samples, repeats.data());

  std::size_t removed = 0;
  for (std::size_t i = 0; i < distinct; ++i) {
    if (repeats[i] < frequent) continue;
    const std::size_t left = kernels_.keys.remove(keys.data(), keys.size(), sample[i]);
    sample[removed] = sample[i];
    repeats[removed++] = keys.size() - left;
    keys = keys.first(left);
  }
  // One each, so that these few keys do not seem to span all that lies between them.
  for (std::size_t i = 0; i < removed; ++i) writer_.add_sorted({&sample[i], 1}, &repeats[i]);
  return keys;
}

void Partitioner::add_by_bucket(std::span<std::uint64_t> keys, const kernels::KeySummary& summary,
                                std::uint64_t* scratch) {
  // A few keys would get buckets of another size than their neighbours', and have to be sorted later anyway.
  if (summary.ascending || keys.size() <= std::size_t{16} << budget_.bucket_bits) {
    if (!summary.ascending) kernels_.sorted.sort(keys.data(), keys.size(), scratch);
    writer_.add_sorted(keys, nullptr);
    return;
  }

  const kernels::Buckets buckets = choose_buckets(summary, budget_.narrow_span, bucket_bits_);
  std::vector<std::uint32_t> starts((summary.most >> buckets.shift) - buckets.first + 2);
  kernels_.keys.count_buckets(keys.data(), keys.size(), buckets, starts.data() + 1);
  // Outliers or clusters can leave many keys in one wide bucket, which then gets buckets of its own.
  const bool wide_buckets = (std::uint64_t{1} << buckets.shift) > budget_.max_plane_bits;
  const auto is_crowded = [&](std::size_t size) { return wide_buckets && size > keys.size() / 16; };
  const bool any_crowded = std::ranges::any_of(starts, is_crowded);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> cursors = starts;

  if (buckets.shift <= max_narrow_shift && !any_crowded) {
    auto* const halves = reinterpret_cast<std::uint32_t*>(scratch);
    kernels_.keys.scatter_narrow(keys.data(), keys.size(), buckets, cursors.data(), halves);
    writer_.add_buckets<std::uint32_t>({halves, starts, buckets, summary.least, summary.most});
    return;
  }
  kernels_.keys.scatter_wide(keys.data(), keys.size(), buckets, cursors.data(), scratch);
  std::size_t from = 0;
  const auto add_up_to = [&](std::size_t bucket) {
    const kernels::Buckets rest{.first = buckets.first + from, .shift = buckets.shift};
    writer_.add_buckets<std::uint64_t>(
        {scratch, std::span(starts).subspan(from, bucket - from + 1), rest, summary.least, summary.most});
    from = bucket + 1;
  };
  for (std::size_t bucket = 0; any_crowded && bucket + 1 < starts.size(); ++bucket) {
    const std::size_t size = starts[bucket + 1] - starts[bucket];
    if (!is_crowded(size)) continue;
    add_up_to(bucket);
    std::uint64_t* const crowd = scratch + starts[bucket];
    add_by_bucket({crowd, size}, kernels_.keys.summarize(crowd, size), keys.data());
  }
  add_up_to(starts.size() - 1);
}

}  // namespace bitsieve
