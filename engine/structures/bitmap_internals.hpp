// What Bitmap and OccurrenceCounter share: checks, and the ways to walk a bitmap in parallel.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "bitsieve/bitmap.hpp"
#include "engine/structures/page_usage.hpp"
#include "engine/support/active_kernels.hpp"
#include "engine/support/pages.hpp"
#include "engine/support/parallel.hpp"

namespace bitsieve {

class BitmapInternals {
 public:
  static std::uint64_t* words(Bitmap& bitmap) noexcept { return bitmap.words_; }

  static void require_same_size(const Bitmap& a, const Bitmap& b);

  template <class Position>
  static void require_in_range(const Bitmap& bitmap, std::span<const Position> positions) {
    if (positions.empty() || bitmap.size_ > static_cast<Position>(Bitmap::npos)) return;
    const std::uint64_t largest =
        active_kernels().positions<Position>().largest(positions.data(), positions.size());
    if (largest >= bitmap.size_) bitmap.throw_out_of_range(largest);
  }

  /// Announces a batch that will set bits, so that the parts that are filling up can move to huge pages.
  template <class Position>
  static void expect_writes(Bitmap& bitmap, std::span<const Position> positions) {
    const std::size_t bytes = bitmap.words().size_bytes();
    if (bytes < huge_page_bytes) return;
    if (!bitmap.usage_) bitmap.usage_ = std::make_unique<PageUsage>(bitmap.words_, bytes);
    bitmap.usage_->note(positions);
  }

  static kernels::Reach reach(const Bitmap& bitmap) noexcept {
    constexpr std::size_t second_level_cache_bytes = std::size_t{1} << 20;
    return bitmap.words().size_bytes() <= second_level_cache_bytes ? kernels::Reach::cache
                                                                   : kernels::Reach::memory;
  }
};

/// Waking a thread takes about as long as streaming over this many words, or visiting this many positions.
inline constexpr std::size_t parallel_words = std::size_t{1} << 16;
inline constexpr std::size_t parallel_positions = std::size_t{1} << 15;

/// Calls body(first word, words) for each memory page, so that it can leave pages of zeros untouched.
template <class Body>
void for_each_page(std::size_t words, const Body& body) {
  constexpr std::size_t page_words = small_page_bytes / sizeof(std::uint64_t);
  for_each_part(words, parallel_words, [&](std::size_t begin, std::size_t end) {
    for (; begin < end; begin += page_words) body(begin, std::min(page_words, end - begin));
  });
}

inline bool all_zero(const std::uint64_t* words, std::size_t count) {
  return active_kernels().words.find_nonzero(words, count) == count;
}

/// How many threads should share a batch of writes. Each owns a stretch of the bitmap and picks its part out
/// of the whole batch; atomic updates would cost several times as much as that extra pass.
inline std::size_t stretches_for(const Bitmap& bitmap, std::size_t writes) {
  constexpr unsigned max_stretches = 8;  // Beyond this the extra passes outweigh the gain.
  if (writes < 2 * parallel_positions || BitmapInternals::reach(bitmap) == kernels::Reach::cache) return 1;
  return std::min(max_stretches, available_threads());
}

/// Calls write(positions, count) over the whole batch, such that concurrent calls never share a word.
template <class Position, class Write>
void write_in_stretches(const Bitmap& bitmap, std::span<const Position> positions, const Write& write) {
  const std::size_t stretches = stretches_for(bitmap, positions.size());
  if (stretches == 1) {
    write(positions.data(), positions.size());
    return;
  }
  const std::uint64_t reachable_words =
      std::min<std::uint64_t>(bitmap.size(), static_cast<Position>(Bitmap::npos)) / 64;
  const std::uint64_t stretch_bits = ((reachable_words / stretches) + 1) * 64;
  parallel_ranges(stretches, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t step = 4096;
    std::array<std::uint64_t, step + kernels::slack> own;
    for (std::size_t from = 0; from < positions.size(); from += step) {
      write(own.data(), active_kernels().positions<Position>().copy_between(
                            positions.data() + from, std::min(step, positions.size() - from),
                            begin * stretch_bits, (end * stretch_bits) - 1, own.data()));
    }
  });
}

}  // namespace bitsieve
