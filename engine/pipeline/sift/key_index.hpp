#pragma once

#include <array>
#include <bit>
#include <vector>

#include "engine/pipeline/sift/key_arena.hpp"

namespace bitsieve {

/// Where the keys with a tag stand in an arena. A tag is the top half of a hash. It also chooses the bucket,
/// so growing needs no hashing. What finds its home full goes to the next bucket with room.
class KeyIndex {
 public:
  /// One cache line, so that a key costs one miss here and a match one more in the arena. Any slot may be a
  /// gap, with stale bytes and no mark.
  struct Bucket {
    static constexpr std::size_t width = 8;
    static constexpr std::size_t slot_bytes = 7;
    static constexpr std::uint64_t each_slot = 0x0101010101010101;

    /// The low bit of each byte whose slot is a gap.
    [[nodiscard]] std::uint64_t gaps() const { return ~marks & each_slot; }
    [[nodiscard]] bool is_full() const { return gaps() == 0; }
    /// The top bit of each byte whose slot has this tag's mark, and perhaps of some after the first.
    [[nodiscard]] std::uint64_t candidates(std::uint32_t tag) const {
      const std::uint64_t differences = marks ^ ((tag & 0xFF) * each_slot);
      return (differences - each_slot) & ~differences & (0x80 * each_slot);
    }
    static std::size_t first_slot(std::uint64_t bytes) {
      return static_cast<std::size_t>(std::countr_zero(bytes)) / 8;
    }
    [[nodiscard]] KeyArena::Place place(std::size_t slot) const {
      return load<KeyArena::Place>(&slots[slot_bytes * slot]);
    }
    /// That of a gap matches no key.
    [[nodiscard]] std::uint32_t tag(std::size_t slot) const {
      return (load<std::uint32_t>(&slots[(slot_bytes * slot) + 3]) & 0xFFFFFF00) |
             ((marks >> (8 * slot)) & 0xFF);
    }
    void add(std::uint32_t tag, KeyArena::Place place) {
      const std::size_t slot = first_slot(gaps());
      marks |= std::uint64_t{tag & 0xFF} << (8 * slot);
      store(&slots[(slot_bytes * slot) + 3], tag);
      store(&slots[slot_bytes * slot], place);  // Over the tag's last byte, which is the mark.
    }

    /// Each has a place, and the top three bytes of its tag.
    std::array<char, slot_bytes * width> slots;
    /// The last byte of each slot's tag, which is always odd; or 0. Any other fixed bit would leave homes
    /// unused in a large index.
    std::uint64_t marks;
  };

  static constexpr std::uint64_t first_buckets = 64;

  /// It has no buckets until it grows. A page must hold two or more.
  explicit KeyIndex(PagePool& pool)
      : pool_(&pool),
        page_bits_(static_cast<unsigned>(std::countr_zero(pool.page_bytes() / sizeof(Bucket)))) {}

  static std::uint32_t tag_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32) | 1; }

  [[nodiscard]] std::uint64_t buckets() const { return buckets_; }
  [[nodiscard]] std::size_t pages() const { return pages_.size(); }
  [[nodiscard]] std::size_t home(std::uint32_t tag) const { return (tag * buckets_) >> 32; }
  [[nodiscard]] std::size_t after(std::size_t bucket) const { return (bucket + 1) & (buckets_ - 1); }
  Bucket& operator[](std::size_t bucket) {
    return reinterpret_cast<Bucket*>(pages_[bucket >> page_bits_].get())[bucket & (page_buckets() - 1)];
  }

  /// Some bucket must have room.
  void add(std::uint32_t tag, KeyArena::Place place);
  /// To `first_buckets`, and then to twice as many. If it throws, the index can only be destroyed.
  void grow();

 private:
  [[nodiscard]] std::size_t page_buckets() const { return std::size_t{1} << page_bits_; }

  PagePool* pool_;
  unsigned page_bits_;
  std::uint64_t buckets_ = 0;
  std::vector<std::shared_ptr<char>> pages_;
};

}  // namespace bitsieve
