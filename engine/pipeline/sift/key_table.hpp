#pragma once

#include <array>
#include <vector>

#include "engine/pipeline/sift/key_arena.hpp"
#include "engine/pipeline/sift/sift_batch.hpp"

namespace bitsieve {

/// One shard's keys, by hash. The hash only finds candidates: every match is a comparison of bytes. Bits 0 to
/// 15 of a hash are left for choosing shards and partitions. For one thread at a time.
class alignas(64) KeyTable {
 public:
  KeyTable(PagePool& pool, const SiftRule& rule);

  /// Tallies these rows of the batch, in order, and sets their fates.
  void sift(SiftBatch& batch, std::span<const std::uint32_t> rows);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const KeyArena& keys() const { return keys_; }
  /// What so many keys take besides the arena.
  static std::uint64_t index_bytes(std::uint64_t keys);

 private:
  /// One cache line, so that a key costs one miss here and a match one more in the arena.
  struct Bucket {
    static constexpr std::size_t width = 7;

    [[nodiscard]] std::size_t size() const { return marks >> 56; }
    /// The top bit of each byte whose slot may have this mark.
    [[nodiscard]] std::uint64_t candidates(std::uint64_t mark) const;
    void add(std::uint64_t mark, std::uint32_t tag, KeyArena::Place place);

    /// A byte of each slot's hash, then the number of slots in use.
    std::uint64_t marks;
    /// The top half of each hash, which also chooses the bucket, so growing needs no hashing.
    std::array<std::uint32_t, width> tags;
    std::array<KeyArena::Place, width> places;
  };

  /// Buckets in the pool's pages.
  struct Index {
    [[nodiscard]] std::size_t home(std::uint32_t tag) const { return (tag * buckets) >> 32; }
    [[nodiscard]] std::size_t after(std::size_t bucket) const { return (bucket + 1) & (buckets - 1); }
    Bucket& operator[](std::size_t bucket) const {
      return reinterpret_cast<Bucket*>(
          pages[bucket >> page_bits].get())[bucket & ((std::size_t{1} << page_bits) - 1)];
    }

    std::uint64_t buckets = 0;
    unsigned page_bits = 0;
    std::vector<std::shared_ptr<char>> pages{};
  };

  Fate sift_one(const SiftBatch& batch, std::uint32_t row, bool adds);
  void sift_round(SiftBatch& batch, std::span<const std::uint32_t> rows, bool adds);
  void tally_again(KeyArena::Place place, const SiftBatch& batch, std::uint32_t row);
  void grow();

  PagePool* pool_;
  const SiftRule* rule_;
  Index index_;
  KeyArena keys_;
  std::uint64_t size_ = 0;
};

}  // namespace bitsieve
