// Bitmap: its memory, batches, ranges and searches.
#include "bitsieve/bitmap.hpp"

#include <fmt/format.h>

#include <atomic>
#include <new>

#include "bitsieve/error.hpp"
#include "engine/structures/bitmap_internals.hpp"
#include "engine/structures/word_ranges.hpp"

namespace bitsieve {
namespace {

using kernels::BitOp;

// Smaller bitmaps come from the heap: a process may hold only about 65,000 mappings.
constexpr std::size_t min_mapped_bytes = std::size_t{256} << 10;
constexpr std::align_val_t cache_line{64};

template <class Position>
Bitmap& change_many(Bitmap& bitmap, BitOp op, std::span<const Position> positions) {
  BitmapInternals::require_in_range(bitmap, positions);
  if (op != BitOp::reset) BitmapInternals::expect_writes(bitmap, positions);
  write_in_stretches(bitmap, positions, [&]<class P>(const P* batch, std::size_t count) {
    active_kernels().positions<P>().change(op, BitmapInternals::reach(bitmap), batch, count, 0,
                                           BitmapInternals::words(bitmap));
  });
  return bitmap;
}

template <class Position>
void test_batch(const Bitmap& bitmap, std::span<const Position> positions, std::span<std::uint8_t> hits) {
  if (hits.size() != positions.size()) {
    throw BadArgument(
        fmt::format("test_many got {} positions but room for {} answers", positions.size(), hits.size()));
  }
  BitmapInternals::require_in_range(bitmap, positions);
  for_each_part(positions.size(), parallel_positions, [&](std::size_t begin, std::size_t end) {
    active_kernels().positions<Position>().test(BitmapInternals::reach(bitmap), positions.data() + begin,
                                                end - begin, bitmap.words().data(), hits.data() + begin);
  });
}

/// Calls partial(word, mask) for the words at a range's ends, and whole(first word, words) for those between.
template <class Partial, class Whole>
void split_range(const Bitmap& bitmap, std::uint64_t begin, std::uint64_t end, Partial partial, Whole whole) {
  if (begin > end || end > bitmap.size()) {
    throw BadArgument(
        fmt::format("[{}, {}) is not a range within a bitmap of {} bits", begin, end, bitmap.size()));
  }
  if (begin < end) split_bit_range(begin, end, partial, whole);
}

template <class Change>
Bitmap& change_range(Bitmap& bitmap, std::uint64_t begin, std::uint64_t end, Change change) {
  std::uint64_t* const words = BitmapInternals::words(bitmap);
  const bool keeps_zeros = change(0, ~std::uint64_t{0}) == 0;
  split_range(
      bitmap, begin, end,
      [&](std::size_t word, std::uint64_t mask) { words[word] = change(words[word], mask); },
      [&](std::size_t first, std::size_t count) {
        for_each_page(count, [&](std::size_t at, std::size_t n) {
          const std::span page(words + first + at, n);
          if (keeps_zeros && all_zero(page.data(), n)) return;
          for (std::uint64_t& word : page) word = change(word, ~std::uint64_t{0});
        });
      });
  return bitmap;
}

}  // namespace

void BitmapInternals::require_same_size(const Bitmap& a, const Bitmap& b) {
  if (a.size() != b.size()) throw BadArgument(fmt::format("the sizes differ: {} and {}", a.size(), b.size()));
}

Bitmap::Bitmap() noexcept = default;

Bitmap::Bitmap(std::uint64_t size) : size_(size) {
  const std::size_t bytes = words().size_bytes();
  if (bytes == 0) return;
  if (bytes >= min_mapped_bytes) {
    words_ = static_cast<std::uint64_t*>(map_pages(bytes));
    return;
  }
  words_ = static_cast<std::uint64_t*>(operator new(bytes, cache_line));
  std::fill_n(words_, words().size(), 0);
}

Bitmap::Bitmap(const Bitmap& other) : Bitmap(other.size_) { *this |= other; }

Bitmap::Bitmap(Bitmap&& other) noexcept { *this = std::move(other); }

Bitmap& Bitmap::operator=(const Bitmap& other) {
  if (this != &other) *this = Bitmap(other);
  return *this;
}

Bitmap& Bitmap::operator=(Bitmap&& other) noexcept {
  if (this == &other) return *this;
  Bitmap old;
  old.words_ = std::exchange(words_, std::exchange(other.words_, nullptr));
  old.size_ = std::exchange(size_, std::exchange(other.size_, 0));
  usage_ = std::move(other.usage_);
  return *this;
}

Bitmap::~Bitmap() {
  const std::size_t bytes = words().size_bytes();
  if (bytes < min_mapped_bytes) {
    operator delete(words_, cache_line);
  } else {
    unmap_pages(words_, bytes);
  }
}

void Bitmap::clear() { *this = Bitmap(size_); }

void Bitmap::throw_out_of_range(std::uint64_t position) const {
  throw BadArgument(fmt::format("position {} is out of range for size {}", position, size_));
}

Bitmap& Bitmap::set_many(std::span<const std::uint32_t> positions) {
  return change_many(*this, BitOp::set, positions);
}
Bitmap& Bitmap::set_many(std::span<const std::uint64_t> positions) {
  return change_many(*this, BitOp::set, positions);
}
Bitmap& Bitmap::reset_many(std::span<const std::uint32_t> positions) {
  return change_many(*this, BitOp::reset, positions);
}
Bitmap& Bitmap::reset_many(std::span<const std::uint64_t> positions) {
  return change_many(*this, BitOp::reset, positions);
}
Bitmap& Bitmap::flip_many(std::span<const std::uint32_t> positions) {
  return change_many(*this, BitOp::flip, positions);
}
Bitmap& Bitmap::flip_many(std::span<const std::uint64_t> positions) {
  return change_many(*this, BitOp::flip, positions);
}

void Bitmap::test_many(std::span<const std::uint32_t> positions, std::span<std::uint8_t> hits) const {
  test_batch(*this, positions, hits);
}
void Bitmap::test_many(std::span<const std::uint64_t> positions, std::span<std::uint8_t> hits) const {
  test_batch(*this, positions, hits);
}

Bitmap& Bitmap::set_range(std::uint64_t begin, std::uint64_t end) {
  return change_range(*this, begin, end, [](std::uint64_t word, std::uint64_t mask) { return word | mask; });
}
Bitmap& Bitmap::reset_range(std::uint64_t begin, std::uint64_t end) {
  return change_range(*this, begin, end, [](std::uint64_t word, std::uint64_t mask) { return word & ~mask; });
}
Bitmap& Bitmap::flip_range(std::uint64_t begin, std::uint64_t end) {
  return change_range(*this, begin, end, [](std::uint64_t word, std::uint64_t mask) { return word ^ mask; });
}

std::uint64_t Bitmap::count_range(std::uint64_t begin, std::uint64_t end) const {
  std::atomic<std::uint64_t> total = 0;
  split_range(
      *this, begin, end,
      [&](std::size_t word, std::uint64_t mask) {
        total += static_cast<unsigned>(std::popcount(words_[word] & mask));
      },
      [&](std::size_t first, std::size_t count) {
        for_each_part(count, parallel_words, [&](std::size_t from, std::size_t to) {
          total += active_kernels().words.count_ones(words_ + first + from, to - from);
        });
      });
  return total;
}

std::uint64_t Bitmap::find_from(std::uint64_t position) const {
  if (position >= size_) return npos;
  std::size_t word = position / 64;
  std::uint64_t bits = words_[word] & (~std::uint64_t{0} << (position % 64));
  if (bits == 0) {
    const std::size_t count = words().size();
    word += 1 + active_kernels().words.find_nonzero(words_ + word + 1, count - word - 1);
    if (word == count) return npos;
    bits = words_[word];
  }
  return (word * 64) + static_cast<unsigned>(std::countr_zero(bits));
}

Bitmap::Ones Bitmap::ones() const& { return {this, Bitmap()}; }
Bitmap::Ones Bitmap::ones() && { return {nullptr, std::move(*this)}; }

}  // namespace bitsieve
