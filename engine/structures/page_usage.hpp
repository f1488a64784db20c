#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/support/pages.hpp"

namespace bitsieve {

/// Watches which pages of a bitmap its batches write, and moves each well-used 2 MiB of it to a huge page.
/// That about halves the time of a random access; doing it everywhere would make a sparse bitmap resident.
class PageUsage {
 public:
  PageUsage(std::uint64_t* words, std::size_t bytes)
      : words_(words), regions_(bytes / huge_page_bytes), small_regions_(regions_.size()) {}

  /// Call before the positions are written.
  template <class Position>
  void note(std::span<const Position> positions) noexcept {
    // A few positions for each page tell as much as all of them.
    const std::size_t step = 1 + (positions.size() / (4 * pages_a_region * (regions_.size() + 1)));
    for (std::size_t i = 0; i < positions.size() && small_regions_ > 0; i += step) {
      const std::uint64_t page = positions[i] / (8 * small_page_bytes);
      if (page / pages_a_region < regions_.size()) note_page(page / pages_a_region, page % pages_a_region);
    }
  }

 private:
  static constexpr std::size_t pages_a_region = huge_page_bytes / small_page_bytes;

  void note_page(std::size_t region, std::size_t page) noexcept {
    std::bitset<pages_a_region>& written = regions_[region];
    if (written[page]) return;
    written[page] = true;
    if (written.count() < pages_a_region / 2) return;
    written.set();
    --small_regions_;
    convert_to_huge_pages(words_ + (region * huge_page_bytes / sizeof(std::uint64_t)), huge_page_bytes);
  }

  std::uint64_t* words_;
  std::vector<std::bitset<pages_a_region>> regions_;
  std::size_t small_regions_;
};

}  // namespace bitsieve
