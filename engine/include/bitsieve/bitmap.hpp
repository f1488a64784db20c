/// A fixed number of bits, with batched access and set algebra on SIMD kernels.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <utility>

#include "bitsieve/input.hpp"
#include "bitsieve/output.hpp"

namespace bitsieve {

class PageUsage;

/// A set of the integers below size(), at one bit each.
///
/// Owns its memory, which the system provides a page at a time as bits are first set, so an empty bitmap of
/// 2^32 bits costs next to nothing. Const calls may run concurrently; a change needs exclusive access.
/// Large batches and whole-bitmap operations run in parallel inside, in the caller's TBB arena.
///
/// A position or range outside the bitmap throws BadArgument, and a call that throws changes nothing.
class Bitmap {
 public:
  /// What the find calls return when there is no such bit.
  static constexpr std::uint64_t npos = ~std::uint64_t{0};

  Bitmap() noexcept;
  /// All zeros. Throws std::bad_alloc if the system will not reserve size / 8 bytes of address space.
  explicit Bitmap(std::uint64_t size);
  Bitmap(const Bitmap& other);
  /// Leaves `other` with size 0.
  Bitmap(Bitmap&& other) noexcept;
  Bitmap& operator=(const Bitmap& other);
  Bitmap& operator=(Bitmap&& other) noexcept;
  ~Bitmap();

  // Stored sets: linear in the file, and for saving in size(). A format of text stands for
  // SetFormat::roaring.

  /// A file does not record a size. Throws DamagedFile, or BadInput for a value that is not below `size`.
  [[nodiscard]] static Bitmap load(const Input& input, std::uint64_t size = std::uint64_t{1} << 32);
  [[nodiscard]] static Bitmap load(const std::filesystem::path& path,
                                   std::uint64_t size = std::uint64_t{1} << 32) {
    return load(Input::file(path), size);
  }
  /// Throws BadInput, having written nothing, if the format cannot hold a value.
  void save(const Output& output) const;
  void save(const std::filesystem::path& path) const { save(Output::file(path)); }

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

  // Single bits: constant time.

  [[nodiscard]] bool test(std::uint64_t position) const {
    return (words_[word_of(position)] & bit_of(position)) != 0;
  }
  [[nodiscard]] bool operator[](std::uint64_t position) const { return test(position); }
  Bitmap& set(std::uint64_t position) {
    words_[word_of(position)] |= bit_of(position);
    return *this;
  }
  Bitmap& reset(std::uint64_t position) {
    std::uint64_t& word = words_[word_of(position)];
    if (word != 0) word &= ~bit_of(position);  // An untouched page stays so.
    return *this;
  }
  Bitmap& flip(std::uint64_t position) {
    words_[word_of(position)] ^= bit_of(position);
    return *this;
  }

  // Batches: the same as a loop over single bits, but with many cache misses in flight at once.

  Bitmap& set_many(std::span<const std::uint32_t> positions);
  Bitmap& set_many(std::span<const std::uint64_t> positions);
  Bitmap& reset_many(std::span<const std::uint32_t> positions);
  Bitmap& reset_many(std::span<const std::uint64_t> positions);
  Bitmap& flip_many(std::span<const std::uint32_t> positions);
  Bitmap& flip_many(std::span<const std::uint64_t> positions);
  /// Writes 1 or 0 for each position. The two spans must be equally long.
  void test_many(std::span<const std::uint32_t> positions, std::span<std::uint8_t> hits) const;
  void test_many(std::span<const std::uint64_t> positions, std::span<std::uint8_t> hits) const;

  // Ranges, from `begin` up to but not including `end`: linear in the range's words.

  Bitmap& set_range(std::uint64_t begin, std::uint64_t end);
  Bitmap& reset_range(std::uint64_t begin, std::uint64_t end);
  Bitmap& flip_range(std::uint64_t begin, std::uint64_t end);
  [[nodiscard]] std::uint64_t count_range(std::uint64_t begin, std::uint64_t end) const;

  // The whole bitmap: linear in size(). Both sides of an operator must have the same size.

  /// The number of ones.
  [[nodiscard]] std::uint64_t count() const { return count_range(0, size_); }
  [[nodiscard]] bool any() const { return find_first() != npos; }
  [[nodiscard]] bool none() const { return !any(); }
  /// Resets every bit and gives the memory back.
  void clear();

  Bitmap& operator&=(const Bitmap& other);
  Bitmap& operator|=(const Bitmap& other);
  Bitmap& operator^=(const Bitmap& other);
  /// Resets the bits that are set in `other`.
  Bitmap& operator-=(const Bitmap& other);
  /// Bitmaps of different sizes are unequal.
  [[nodiscard]] bool operator==(const Bitmap& other) const noexcept;

  // Searching: linear in the distance covered.

  /// The position of the lowest one, or npos.
  [[nodiscard]] std::uint64_t find_first() const { return find_from(0); }
  /// The position of the lowest one above `position`, or npos. Any position is allowed.
  [[nodiscard]] std::uint64_t find_next(std::uint64_t position) const {
    return position >= size_ ? npos : find_from(position + 1);
  }

  class Ones;
  /// The positions of the ones, ascending: a forward range, valid while the bitmap is alive and unchanged.
  [[nodiscard]] Ones ones() const&;
  /// The same for a temporary, as in `for (auto id : (a & b).ones())`: the range keeps the bitmap alive.
  [[nodiscard]] Ones ones() &&;

  /// Position p is bit p % 64 of word p / 64. Bits past size() are zero.
  [[nodiscard]] std::span<const std::uint64_t> words() const noexcept {
    return {words_, static_cast<std::size_t>((size_ / 64) + (size_ % 64 != 0 ? 1 : 0))};
  }

 private:
  friend class BitmapInternals;

  [[nodiscard]] std::size_t word_of(std::uint64_t position) const {
    if (position >= size_) [[unlikely]]
      throw_out_of_range(position);
    return static_cast<std::size_t>(position / 64);
  }
  static std::uint64_t bit_of(std::uint64_t position) noexcept { return std::uint64_t{1} << (position % 64); }
  [[noreturn]] void throw_out_of_range(std::uint64_t position) const;
  [[nodiscard]] std::uint64_t find_from(std::uint64_t position) const;

  std::uint64_t* words_ = nullptr;
  std::uint64_t size_ = 0;
  std::unique_ptr<PageUsage> usage_;
};

class Bitmap::Ones {
 public:
  class Iterator {
   public:
    using value_type = std::uint64_t;
    using difference_type = std::ptrdiff_t;
    using reference = std::uint64_t;
    using pointer = void;
    using iterator_category = std::forward_iterator_tag;

    Iterator() = default;
    std::uint64_t operator*() const noexcept {
      return base_ + static_cast<unsigned>(std::countr_zero(rest_));
    }
    Iterator& operator++() {
      rest_ &= rest_ - 1;
      if (rest_ == 0) seek(base_ + 64);
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const noexcept {
      return rest_ == other.rest_ && base_ == other.base_;
    }

   private:
    friend class Ones;

    explicit Iterator(const Bitmap& bitmap) : bitmap_(&bitmap) { seek(0); }
    void seek(std::uint64_t from) {
      const std::uint64_t next = bitmap_->find_from(from);
      base_ = next == npos ? 0 : next - (next % 64);
      rest_ = next == npos ? 0 : bitmap_->words_[next / 64];
    }

    const Bitmap* bitmap_ = nullptr;
    std::uint64_t base_ = 0;
    std::uint64_t rest_ = 0;
  };

  [[nodiscard]] Iterator begin() const { return Iterator(borrowed_ != nullptr ? *borrowed_ : owned_); }
  [[nodiscard]] static Iterator end() noexcept { return {}; }

 private:
  friend class Bitmap;

  Ones(const Bitmap* borrowed, Bitmap owned) noexcept : borrowed_(borrowed), owned_(std::move(owned)) {}

  const Bitmap* borrowed_;
  Bitmap owned_;
};

[[nodiscard]] Bitmap operator&(const Bitmap& a, const Bitmap& b);
[[nodiscard]] Bitmap operator|(const Bitmap& a, const Bitmap& b);
[[nodiscard]] Bitmap operator^(const Bitmap& a, const Bitmap& b);
[[nodiscard]] Bitmap operator-(const Bitmap& a, const Bitmap& b);

// The counts of a & b, a | b, a ^ b and a - b, in one pass and with no result built.

[[nodiscard]] std::uint64_t intersect_count(const Bitmap& a, const Bitmap& b);
[[nodiscard]] std::uint64_t union_count(const Bitmap& a, const Bitmap& b);
[[nodiscard]] std::uint64_t xor_count(const Bitmap& a, const Bitmap& b);
[[nodiscard]] std::uint64_t diff_count(const Bitmap& a, const Bitmap& b);

}  // namespace bitsieve
