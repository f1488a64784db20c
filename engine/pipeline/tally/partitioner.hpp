#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/pipeline/rule.hpp"
#include "engine/pipeline/tally/chunk_writer.hpp"
#include "engine/pipeline/tally/key_batch.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// Orders a batch of keys by its own highest varying bits, and packs it into chunks.
///
/// No layout is agreed between batches, so sorted input, a second file in another range and stray outliers
/// need no guess and no lock. Buckets are aligned powers of two, so those of different batches always nest.
/// For one thread at a time.
class Partitioner {
 public:
  Partitioner(Workspace& workspace, Need need);

  /// Overwrites the keys.
  std::vector<Chunk> partition(const KeyBatch& batch);
  /// Lets go of the part-filled page.
  void finish() { writer_.finish(); }

 private:
  std::span<std::uint64_t> set_aside_frequent(std::span<std::uint64_t> keys);
  /// `scratch` has room for the keys.
  void add_by_bucket(std::span<std::uint64_t> keys, const kernels::KeySummary& summary,
                     std::uint64_t* scratch);

  const Budget& budget_;
  unsigned bucket_bits_;
  const kernels::Kernels& kernels_;
  ChunkWriter writer_;
  Buffer<std::uint64_t> scratch_;
};

}  // namespace bitsieve
