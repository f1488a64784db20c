#pragma once

#include <bit>
#include <cstring>
#include <vector>

#include "engine/pipeline/page_pool.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// Keys in the order of their arrival, each after its size and perhaps a tally. A key runs on from one of the
/// pool's pages to the next, so that any size fits. For one thread at a time.
class KeyArena {
 public:
  /// Where a key stands, in units of `alignment`.
  using Place = std::uint32_t;
  static constexpr std::size_t alignment = 4;
  static constexpr std::uint64_t max_bytes = std::uint64_t{alignment} << 32;

  static constexpr std::size_t header_bytes(bool tallied) { return tallied ? 12 : 4; }

  KeyArena(PagePool& pool, bool tallied)
      : pool_(&pool),
        page_bytes_(pool.page_bytes()),
        page_bits_(static_cast<unsigned>(std::countr_zero(page_bytes_))),
        header_bytes_(header_bytes(tallied)) {}

  /// Slack follows `key`. Its tally has yet to be set.
  Place add(std::string_view key) {
    const auto place = static_cast<Place>(end_ / alignment);
    if (end_ + header_bytes_ + key.size() + text_slack <= pages_.size() << page_bits_) {
      char* const header = address(end_);
      store(header, static_cast<std::uint32_t>(key.size()));
      copy_with_slack(key, header + header_bytes_);
    } else {
      add_across_pages(key);
    }
    end_ = past(end_, key.size());
    return place;
  }

  /// Slack follows `key`.
  [[nodiscard]] bool holds(Place place, std::string_view key) const {
    if (size_of(place) != key.size()) return false;
    if (has_slack(place, key.size()))
      return equal_with_slack(header(place) + header_bytes_, key.data(), key.size());
    bool same = true;
    for_each_piece(place, key.size(), [&](const char* piece, std::size_t done, std::size_t size) {
      same = same && std::memcmp(piece, key.data() + done, size) == 0;
    });
    return same;
  }

  void append_key(Place place, Bytes& out) const {
    const std::size_t size = size_of(place);
    if (has_slack(place, size)) {
      out.grow_to(copy_with_slack({header(place) + header_bytes_, size}, out.room(size)));
    } else {
      for_each_piece(place, size,
                     [&](const char* piece, std::size_t, std::size_t bytes) { out.append({piece, bytes}); });
    }
  }

  /// Fetches all of a key that is likely to be of this size, if it is short, and else its start.
  [[gnu::always_inline]] void prefetch(Place place,
                                       std::size_t size) const {  // GCC drops a call that only prefetches.
    const char* const first = header(place);
    const std::size_t last = std::min<std::size_t>(header_bytes_ + size - 1, 128);
    __builtin_prefetch(first);
    __builtin_prefetch(first + (last / 2));
    __builtin_prefetch(first + last);
  }

  [[nodiscard]] std::uint64_t tally(Place place) const { return load<std::uint64_t>(header(place) + 4); }
  void set_tally(Place place, std::uint64_t tally) { store(header(place) + 4, tally); }

  /// The first key is at 0.
  [[nodiscard]] Place next(Place place) const {
    return static_cast<Place>(past(offset_of(place), size_of(place)) / alignment);
  }

  [[nodiscard]] const char* header(Place place) const { return address(offset_of(place)); }

 private:
  template <class Number>
  static Number load(const char* from) {
    Number number{};
    std::memcpy(&number, from, sizeof number);
    return number;
  }
  template <class Number>
  static void store(char* to, Number number) {
    std::memcpy(to, &number, sizeof number);
  }

  static std::uint64_t offset_of(Place place) { return std::uint64_t{place} * alignment; }
  [[nodiscard]] char* address(std::uint64_t offset) const {
    return pages_[offset >> page_bits_].get() + (offset & (page_bytes_ - 1));
  }
  char* header(Place place) { return address(offset_of(place)); }
  [[nodiscard]] std::size_t left_in_page(std::uint64_t offset) const {
    return page_bytes_ - (offset & (page_bytes_ - 1));
  }
  [[nodiscard]] std::size_t size_of(Place place) const { return load<std::uint32_t>(header(place)); }

  [[nodiscard]] bool has_slack(Place place, std::size_t size) const {
    return header_bytes_ + size + text_slack <= left_in_page(offset_of(place));
  }

  /// Where the next key goes. A header never crosses pages.
  [[nodiscard]] std::uint64_t past(std::uint64_t offset, std::size_t size) const {
    offset += header_bytes_ + ((size + alignment - 1) / alignment * alignment);
    return left_in_page(offset) < header_bytes_ ? offset + left_in_page(offset) : offset;
  }

  /// Calls visit(piece, bytes before it, its size).
  template <class Visit>
  void for_each_piece(Place place, std::size_t size, const Visit& visit) const {
    std::uint64_t offset = offset_of(place) + header_bytes_;
    for (std::size_t done = 0; done < size;) {
      const std::size_t piece = std::min(size - done, left_in_page(offset));
      visit(address(offset), done, piece);
      done += piece;
      offset += piece;
    }
  }

  [[gnu::noinline]] void add_across_pages(std::string_view key) {
    while (end_ + header_bytes_ + key.size() > pages_.size() << page_bits_) pages_.push_back(pool_->take());
    store(address(end_), static_cast<std::uint32_t>(key.size()));
    for_each_piece(static_cast<Place>(end_ / alignment), key.size(),
                   [&](char* piece, std::size_t done, std::size_t size) { key.copy(piece, size, done); });
  }

  PagePool* pool_;
  std::size_t page_bytes_;
  unsigned page_bits_;
  std::size_t header_bytes_;
  std::vector<std::shared_ptr<char>> pages_;
  std::uint64_t end_ = 0;
};

}  // namespace bitsieve
