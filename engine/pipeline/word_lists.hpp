#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/support/growing.hpp"

namespace bitsieve {

/// Lists of words, as chains of blocks in one mapping. With malloc, what one thread has freed would stay
/// resident while the next fills a heap of its own. For one thread at a time.
class WordLists {
 public:
  struct List {
    std::size_t first_block = 0;
    std::size_t last_block = 0;
    std::uint64_t words = 0;
  };

  void append(List& list, std::span<const std::uint64_t> words) {
    for (const std::uint64_t word : words) {
      const std::size_t at = list.words % block_words;
      if (at == 0) {
        const std::size_t block = take_block();
        (list.words == 0 ? list.first_block : blocks_[list.last_block].next) = block;
        list.last_block = block;
      }
      blocks_[list.last_block].words[at] = word;
      ++list.words;
    }
  }

  /// Its blocks will serve others. It must have a word.
  void erase(const List& list) { blocks_[list.last_block].next = std::exchange(free_, list.first_block); }
  void clear() { *this = {}; }
  [[nodiscard]] std::size_t bytes() const { return blocks_.size() * sizeof(Block); }

  /// Visits up to `most` words at a time, which must be 64 or more. Stops, and returns false, once `visit`
  /// does.
  template <class Visit>
  [[nodiscard]] bool for_each_piece(const List& list, std::size_t most, const Visit& visit) const {
    std::vector<std::uint64_t> piece;
    std::size_t block = list.first_block;
    for (std::uint64_t left = list.words; left > 0; block = blocks_[block].next) {
      const auto words = std::span(blocks_[block].words).first(std::min<std::uint64_t>(left, block_words));
      piece.append_range(words);
      left -= words.size();
      if (left > 0 && piece.size() + block_words <= most) continue;
      if (!visit(std::span<const std::uint64_t>(piece))) return false;
      piece.clear();
    }
    return true;
  }

 private:
  static constexpr std::size_t block_words = 64;
  static constexpr std::size_t none = SIZE_MAX;

  struct Block {
    std::array<std::uint64_t, block_words> words;
    std::size_t next;
  };

  std::size_t take_block() {
    if (free_ != none) return std::exchange(free_, blocks_[free_].next);
    blocks_.resize(blocks_.size() + 1);
    return blocks_.size() - 1;
  }

  Growing<Block> blocks_;
  std::size_t free_ = none;
};

}  // namespace bitsieve
