#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/pipeline/page_pool.hpp"
#include "engine/pipeline/tally/chunk.hpp"
#include "kernels/kernels.hpp"

namespace bitsieve {

/// Keys in bucket order. Bucket b holds keys[starts[b], starts[b + 1]).
template <class Key>
struct BucketedKeys {
  const Key* keys;
  std::span<const std::uint32_t> starts;
  kernels::Buckets buckets;
  /// Bounds on the whole keys.
  std::uint64_t least;
  std::uint64_t most;
};

/// Packs keys into chunks, as narrowly as they allow. For one thread at a time.
class ChunkWriter {
 public:
  explicit ChunkWriter(PagePool& pool) : carver_(pool) {}

  /// `weights` may be null.
  void add_sorted(std::span<const std::uint64_t> keys, const std::uint64_t* weights);
  /// `high` may be null.
  void add_planes(std::uint64_t first, std::span<const std::uint64_t> low, const std::uint64_t* high);
  /// For Key = std::uint64_t, or std::uint32_t with a shift of at most 32.
  template <class Key>
  void add_buckets(const BucketedKeys<Key>& bucketed);

  /// The chunks added since the last call, in that order.
  std::vector<Chunk> take_chunks() { return std::exchange(chunks_, {}); }
  /// Lets go of the part-filled page.
  void finish() { carver_.finish(); }

 private:
  const Chunk& add(ChunkShape shape, std::size_t bytes_after_keys);

  PageCarver carver_;
  std::vector<Chunk> chunks_;
};

}  // namespace bitsieve
