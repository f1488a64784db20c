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
  KeyTable(PagePool& pool, const Stem& stem, const SiftRule& rule);

  /// Tallies these rows of the batch, in order, and sets their fates.
  void sift(SiftBatch& batch, std::span<const std::uint32_t> rows);

  /// A large index puts off growing for a while, so that all the shards can do that at once, on all threads.
  [[nodiscard]] bool is_due_to_grow() const;
  void grow_if_nearly_due();

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const KeyArena& keys() const { return keys_; }
  /// What so many keys take besides the arena.
  static std::uint64_t index_bytes(std::uint64_t keys);

 private:
  /// One cache line, so that a key costs one miss here and a match one more in the arena.
  struct Bucket {
    static constexpr std::size_t width = 8;

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] bool is_full() const { return marks >> 63 != 0; }
    /// The top bit of each byte whose slot has this tag's mark, and perhaps of some after the first.
    [[nodiscard]] std::uint64_t candidates(std::uint32_t tag) const;
    [[nodiscard]] KeyArena::Place place(std::size_t slot) const;
    [[nodiscard]] std::uint32_t tag(std::size_t slot) const;
    void add(std::uint32_t tag, KeyArena::Place place);

    /// A tag is the top half of a hash. It also chooses the bucket, so growing needs no hashing. Each slot
    /// has a place, and the top three bytes of its tag.
    std::array<char, 7 * width> slots;
    /// The last byte of each slot's tag, which always has its top bit set.
    std::uint64_t marks;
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

  Fate sift_one(const SiftBatch& batch, std::uint32_t row, Bucket* home, bool adds);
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
