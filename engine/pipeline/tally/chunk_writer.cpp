#include "engine/pipeline/tally/chunk_writer.hpp"

#include <algorithm>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t padding = 8;  // The most that aligning what follows the keys can take.

template <class To>
void copy_as(const std::uint64_t* from, std::size_t count, To* to) {
  std::transform(from, from + count, to, [](std::uint64_t value) { return static_cast<To>(value); });
}

void store_keys(const std::uint64_t* keys, const Chunk& chunk) {
  std::copy_n(keys, chunk.shape.count, chunk.at<std::uint64_t>(0));
}

void store_keys(const std::uint32_t* halves, const Chunk& chunk) {
  if (chunk.shape.key_bytes == 3) {
    active_kernels().triples.pack(halves, chunk.shape.count, chunk.at<char>(0));
  } else {
    std::copy_n(halves, chunk.shape.count, chunk.at<std::uint32_t>(0));
  }
}

std::uint8_t bytes_for_weights(const std::uint64_t* weights, std::size_t count) {
  const std::uint64_t heaviest =
      weights == nullptr ? 1 : active_kernels().positions64.largest(weights, count);
  if (heaviest == 1) return 0;
  return heaviest <= UINT8_MAX ? 1 : 8;
}

}  // namespace

const Chunk& ChunkWriter::add(ChunkShape shape, std::size_t bytes_after_keys) {
  shape.bytes = static_cast<std::uint32_t>(shape.past_keys() + bytes_after_keys);
  return chunks_.emplace_back(Chunk{.shape = shape, .data = carver_.take(shape.bytes)});
}

void ChunkWriter::add_sorted(std::span<const std::uint64_t> keys, const std::uint64_t* weights) {
  const std::uint8_t weight_bytes = bytes_for_weights(weights, keys.size());
  for (std::size_t from = 0; from < keys.size();) {
    const std::size_t room = carver_.room() - padding;
    const auto fitting = [&](std::size_t key_bytes) {
      return std::min(keys.size() - from, room / (key_bytes + weight_bytes));
    };
    const std::uint8_t key_bytes = keys[from + fitting(4) - 1] - keys[from] <= UINT32_MAX ? 4 : 8;
    const std::size_t count = fitting(key_bytes);
    const Chunk& chunk = add({.first = keys[from],
                              .last = keys[from + count - 1],
                              .count = static_cast<std::uint32_t>(count),
                              .form = Form::sorted,
                              .key_bytes = key_bytes,
                              .weight_bytes = weight_bytes},
                             count * weight_bytes);
    if (key_bytes == 4) copy_as(&keys[from], count, chunk.at<std::uint32_t>(0));
    if (key_bytes == 8) copy_as(&keys[from], count, chunk.at<std::uint64_t>(0));
    if (weight_bytes == 1) copy_as(weights + from, count, chunk.at<std::uint8_t>(chunk.shape.past_keys()));
    if (weight_bytes == 8) copy_as(weights + from, count, chunk.at<std::uint64_t>(chunk.shape.past_keys()));
    from += count;
  }
}

void ChunkWriter::add_planes(std::uint64_t first, std::span<const std::uint64_t> low,
                             const std::uint64_t* high) {
  const std::uint32_t planes = high == nullptr ? 1 : 2;
  for (std::size_t from = 0; from < low.size();) {
    const std::size_t words = std::min(low.size() - from, carver_.room() / sizeof(std::uint64_t) / planes);
    const Chunk& chunk = add({.first = first + (from * 64),
                              .last = first + ((from + words) * 64) - 1,
                              .count = static_cast<std::uint32_t>(words),
                              .form = Form::planes,
                              .key_bytes = sizeof(std::uint64_t),
                              .planes = planes},
                             (planes - 1) * words * sizeof(std::uint64_t));
    std::copy_n(&low[from], words, chunk.at<std::uint64_t>(0));
    if (high != nullptr) std::copy_n(high + from, words, chunk.at<std::uint64_t>(0) + words);
    from += words;
  }
}

template <class Key>
void ChunkWriter::add_buckets(const BucketedKeys<Key>& bucketed) {
  const auto& [keys, starts, buckets, least, most] = bucketed;
  const std::uint8_t key_bytes = sizeof(Key) == 4 && buckets.shift <= triple_bits ? 3 : sizeof(Key);
  const std::size_t max_buckets = key_bytes == 4 ? std::size_t{1} << (32 - buckets.shift) : SIZE_MAX;
  std::size_t first = 0;
  for (std::size_t begin = starts.front(); begin < starts.back();) {
    while (starts[first + 1] <= begin) ++first;
    // Fills the page, even if that leaves the rest of a bucket to the next chunk.
    const std::size_t room = carver_.room() - padding;
    std::size_t last = first;
    std::size_t end = begin;
    for (std::size_t bucket = first; bucket + 1 < starts.size() && bucket - first < max_buckets; ++bucket) {
      const std::size_t table_bytes = (bucket - first + 2) * sizeof(std::uint16_t);
      if (table_bytes + ((end - begin + 1) * key_bytes) > room) break;
      if (starts[bucket + 1] == end) continue;
      last = bucket;
      end = std::min<std::size_t>(starts[bucket + 1], begin + ((room - table_bytes) / key_bytes));
    }

    const std::uint64_t within_bucket = (std::uint64_t{1} << buckets.shift) - 1;
    const Chunk& chunk =
        add({.first = std::max(least, (buckets.first + first) << buckets.shift),
             .last = std::min(most, ((buckets.first + last) << buckets.shift) | within_bucket),
             .count = static_cast<std::uint32_t>(end - begin),
             .form = Form::buckets,
             .key_bytes = key_bytes,
             .shift = static_cast<std::uint8_t>(buckets.shift)},
            (last - first + 2) * sizeof(std::uint16_t));
    store_keys(keys + begin, chunk);
    auto* offset = chunk.at<std::uint16_t>(chunk.shape.past_keys());
    for (const std::size_t start : starts.subspan(first, last - first + 2)) {
      *offset++ = static_cast<std::uint16_t>(std::clamp(start, begin, end) - begin);
    }
    begin = end;
  }
}

template void ChunkWriter::add_buckets(const BucketedKeys<std::uint32_t>&);
template void ChunkWriter::add_buckets(const BucketedKeys<std::uint64_t>&);

}  // namespace bitsieve
