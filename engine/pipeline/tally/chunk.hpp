// The form in which the aggregator keeps numbers, in memory and on disk, whether fresh or already tallied.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "engine/support/unaligned.hpp"

namespace bitsieve {

enum class Form : std::uint8_t {
  buckets,  // Keys ordered by key >> shift alone, then 16-bit offsets to each bucket and to the end.
  sorted,   // Ascending keys, then perhaps their weights. Keys without weights may repeat.
  planes,   // One or two bit planes from `first`, which is a multiple of 64.
};

inline constexpr unsigned triple_bits = 24;
inline constexpr std::uint64_t triple_span = std::uint64_t{1} << triple_bits;

/// Each key is `base` plus three bytes. The table of buckets follows them, so a fourth can always be read.
struct Triples {
  const char* bytes;
  std::size_t count;
  std::uint64_t base;

  [[nodiscard]] std::uint64_t key(std::size_t i) const {
    return base + (load<std::uint32_t>(bytes + (3 * i)) % triple_span);
  }
};

struct ChunkShape {
  /// Bounds on the keys.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  /// Keys, or words in each plane.
  std::uint32_t count = 0;
  std::uint32_t bytes = 0;
  Form form = Form::sorted;
  /// 8; 4 for the low halves of keys whose bounds are less than 2^32 apart; or 3 for the low bytes of keys in
  /// buckets of at most `triple_span`.
  std::uint8_t key_bytes = 0;
  /// 0 if each key stands for one row; else 1 or 8.
  std::uint8_t weight_bytes = 0;
  std::uint8_t shift = 0;
  std::uint32_t planes = 0;

  /// The offset of what follows the keys.
  [[nodiscard]] std::size_t past_keys() const { return ((std::size_t{count} * key_bytes) + 7) / 8 * 8; }
};

/// At most a page of keys from one stretch of the key space.
struct Chunk {
  ChunkShape shape;
  std::shared_ptr<char> data;
  /// During a sweep, which of its groups this belongs to.
  std::uint32_t group = 0;

  template <class T>
  [[nodiscard]] T* at(std::size_t offset) const {
    return reinterpret_cast<T*>(data.get() + offset);
  }
};

/// The part of a chunk that lies within a range of keys.
class Slice {
 public:
  explicit Slice(const Chunk& chunk);

  [[nodiscard]] const Chunk& chunk() const { return *chunk_; }
  [[nodiscard]] std::uint32_t group() const { return group_; }
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t last() const { return last_; }
  /// Keys, or words in each plane.
  [[nodiscard]] std::size_t count() const { return end_ - begin_; }
  [[nodiscard]] bool is_planes() const { return form_ == Form::planes; }
  [[nodiscard]] bool has_halves() const { return chunk_->shape.key_bytes == sizeof(std::uint32_t); }
  [[nodiscard]] bool has_triples() const { return chunk_->shape.key_bytes == 3; }
  [[nodiscard]] bool has_weights() const { return chunk_->shape.weight_bytes != 0; }

  template <class Key>
  [[nodiscard]] Key* keys() const {
    return chunk_->at<Key>(0) + begin_;
  }
  [[nodiscard]] const std::uint64_t* plane(std::size_t which) const {
    return keys<std::uint64_t>() + (which * chunk_->shape.count);
  }
  /// Calls visit(Triples) for each aligned `triple_span` of the slice.
  template <class Visit>
  void for_each_span(const Visit& visit) const {
    std::size_t begin = begin_;
    for (std::uint64_t base = first_ - (first_ % triple_span); begin < end_; base += triple_span) {
      const std::size_t end = last_ - base < triple_span ? end_ : index_of(base + triple_span);
      visit(triples_of(begin, end, base));
      begin = end;
    }
  }
  /// Only for a sorted slice, which if it has triples lies within one bucket.
  [[nodiscard]] std::uint64_t key(std::size_t i) const;
  [[nodiscard]] std::uint64_t weight(std::size_t i) const;
  void copy_keys(std::uint64_t* out) const;
  /// Starts fetching the keys. A slice is too short for the hardware to see it coming.
  void prefetch() const;

  /// Whether `cut` falls within the slice, but not between two of its buckets.
  [[nodiscard]] bool must_sort_to_split(std::uint64_t cut) const {
    return form_ == Form::buckets && first_ < cut && cut <= last_ &&
           cut % (std::uint64_t{1} << chunk_->shape.shift) != 0;
  }
  /// Sorts the keys of one bucket where they lie. `scratch` has room for twice as many.
  void sort(std::uint64_t* scratch);
  /// The parts below `cut` and from it on, of which one may be empty. first() < cut <= last(); planes are
  /// cut between words, and buckets between buckets.
  [[nodiscard]] std::pair<Slice, Slice> split(std::uint64_t cut) const;

 private:
  [[nodiscard]] std::uint32_t index_of(std::uint64_t cut) const;
  [[nodiscard]] Triples triples_of(std::size_t begin, std::size_t end, std::uint64_t base) const {
    return {.bytes = chunk_->at<char>(3 * begin), .count = end - begin, .base = base};
  }
  void tighten_sorted_bounds();

  const Chunk* chunk_;
  std::uint64_t first_;
  std::uint64_t last_;
  std::uint32_t group_;
  std::uint16_t begin_ = 0;
  std::uint16_t end_;
  Form form_;
};

template <class Visit>
void for_each_prefetched(std::span<const Slice> slices, const Visit& visit) {
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (i + 1 < slices.size()) slices[i + 1].prefetch();
    visit(slices[i]);
  }
}

}  // namespace bitsieve
