#pragma once

#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "engine/pipeline/page_pool.hpp"
#include "engine/pipeline/sift/stem.hpp"

namespace bitsieve {

/// Keys in the order of their arrival, each after a header. A key runs on from one of the pool's pages to the
/// next, so that any size fits. For one thread at a time.
class KeyArena {
 public:
  /// Where a key stands, in units of `alignment`.
  using Place = std::uint32_t;
  static constexpr std::size_t alignment = 4;
  static constexpr std::uint64_t max_bytes = std::uint64_t{alignment} << 32;

  /// A tally of two bits fits beside the key's size.
  static constexpr std::size_t header_bytes(std::uint64_t max_tally) {
    return max_tally <= small_tally ? 4 : 12;
  }

  KeyArena(PagePool& pool, const Stem& stem, std::uint64_t max_tally)
      : pool_(&pool),
        stem_(&stem),
        page_bytes_(pool.page_bytes()),
        page_bits_(static_cast<unsigned>(std::countr_zero(page_bytes_))),
        header_bytes_(header_bytes(max_tally)) {}

  /// Adds keys to the open page, with all that this needs in registers. While it lives, nothing else may use
  /// the arena.
  class Appender {
   public:
    explicit Appender(KeyArena& arena)
        : arena_(arena),
          header_bytes_(arena.header_bytes_),
          end_(arena.end_),
          limit_(arena.pages_.size() << arena.page_bits_),
          header_(end_ < limit_ ? arena.address(end_) : nullptr) {}
    Appender(const Appender&) = delete;
    Appender& operator=(const Appender&) = delete;
    ~Appender() {
      arena_.end_ = end_;
      arena_.key_bytes_ += key_bytes_;
    }

    [[nodiscard]] bool has_room(StemmedKey key) const {
      return end_ + header_bytes_ + key.rest.size() + text_slack <= limit_;
    }
    /// There must be room.
    Place add(StemmedKey key, std::uint64_t tally) {
      static_assert(text_slack >= alignment + header_bytes(UINT64_MAX), "the next header must fit the page");
      put_header(header_, header_bytes_, key, tally);
      copy_with_slack(key.rest, header_ + header_bytes_);
      // The shards' arenas are written in turns too short for the processor to follow.
      __builtin_prefetch(header_ + 1024, 1);
      __builtin_prefetch(header_ + 1088, 1);
      const std::size_t bytes = header_bytes_ + aligned(key.rest.size());
      header_ += bytes;
      key_bytes_ += key.rest.size();
      return static_cast<Place>(std::exchange(end_, end_ + bytes) / alignment);
    }

   private:
    KeyArena& arena_;
    std::size_t header_bytes_;
    std::uint64_t end_;
    std::uint64_t limit_;
    char* header_;
    std::uint64_t key_bytes_ = 0;
  };

  Place add(StemmedKey key, std::uint64_t tally) {
    if (Appender appender(*this); appender.has_room(key)) return appender.add(key, tally);
    return add_across_pages(key, tally);
  }

  [[nodiscard]] bool holds(Place place, StemmedKey stemmed) const {
    if ((lead_of(place) & ~small_tally) != lead_for(stemmed)) return false;
    const std::string_view key = stemmed.rest;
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
    stem_->append(lead_of(place) & Stem::shared_bits, size, out);
    char* const rest = out.data() + out.size();
    if (has_slack(place, size)) {
      copy_with_slack({header(place) + header_bytes_, size}, rest);
    } else {
      for_each_piece(place, size, [&](const char* piece, std::size_t done, std::size_t bytes) {
        std::memcpy(rest + done, piece, bytes);
      });
    }
    out.grow_to(rest + size);
  }

  /// Fetches all of a key that is likely to be of this size, if it is short, and else its start. GCC would
  /// drop a call that only prefetches.
  [[gnu::always_inline]] void prefetch(Place place, std::size_t size) const {
    const char* const first = header(place);
    const std::size_t last = std::min<std::size_t>(header_bytes_ + size - 1, 128);
    __builtin_prefetch(first);
    __builtin_prefetch(first + (last / 2));
    __builtin_prefetch(first + last);
  }

  [[nodiscard]] std::uint64_t tally(Place place) const {
    return has_small_tallies() ? lead_of(place) & small_tally : load<std::uint64_t>(header(place) + 4);
  }
  void set_tally(Place place, std::uint64_t tally) {
    if (has_small_tallies()) {
      store(header(place), (lead_of(place) & ~small_tally) | static_cast<std::uint32_t>(tally));
    } else {
      store(header(place) + 4, tally);
    }
  }

  /// What is kept of all the keys.
  [[nodiscard]] std::uint64_t key_bytes() const { return key_bytes_; }

  /// The first key is at 0.
  [[nodiscard]] Place next(Place place) const {
    return static_cast<Place>(past(offset_of(place), size_of(place)) / alignment);
  }

  [[nodiscard]] const char* header(Place place) const { return address(offset_of(place)); }

 private:
  // A header opens with a lead: 26 bits for the size kept, 4 for the part shared, and 2 for a small tally.
  static constexpr std::uint32_t small_tally = 3;
  static constexpr unsigned size_shift = 6;

  [[nodiscard]] bool has_small_tallies() const { return header_bytes_ == 4; }
  [[nodiscard]] std::uint32_t lead_of(Place place) const { return load<std::uint32_t>(header(place)); }

  static std::uint32_t lead_for(StemmedKey key) {
    return static_cast<std::uint32_t>(key.rest.size() << size_shift) | key.shared;
  }

  static void put_header(char* header, std::size_t bytes, StemmedKey key, std::uint64_t tally) {
    store(header, lead_for(key) | (bytes == 4 ? static_cast<std::uint32_t>(tally) : 0));
    if (bytes != 4) store(header + 4, tally);
  }

  static std::size_t aligned(std::size_t size) { return (size + alignment - 1) / alignment * alignment; }
  static std::uint64_t offset_of(Place place) { return std::uint64_t{place} * alignment; }
  [[nodiscard]] char* address(std::uint64_t offset) const {
    return pages_[offset >> page_bits_].get() + (offset & (page_bytes_ - 1));
  }
  char* header(Place place) { return address(offset_of(place)); }
  [[nodiscard]] std::size_t left_in_page(std::uint64_t offset) const {
    return page_bytes_ - (offset & (page_bytes_ - 1));
  }
  [[nodiscard]] std::size_t size_of(Place place) const { return lead_of(place) >> size_shift; }

  [[nodiscard]] bool has_slack(Place place, std::size_t size) const {
    return header_bytes_ + size + text_slack <= left_in_page(offset_of(place));
  }

  /// Where the next key goes. A header never crosses pages.
  [[nodiscard]] std::uint64_t past(std::uint64_t offset, std::size_t size) const {
    offset += header_bytes_ + aligned(size);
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

  [[gnu::noinline]] Place add_across_pages(StemmedKey stemmed, std::uint64_t tally) {
    const std::string_view key = stemmed.rest;
    const auto place = static_cast<Place>(end_ / alignment);
    while (end_ + header_bytes_ + key.size() > pages_.size() << page_bits_) pages_.push_back(pool_->take());
    put_header(address(end_), header_bytes_, stemmed, tally);
    for_each_piece(place, key.size(),
                   [&](char* piece, std::size_t done, std::size_t size) { key.copy(piece, size, done); });
    end_ = past(end_, key.size());
    key_bytes_ += key.size();
    return place;
  }

  PagePool* pool_;
  const Stem* stem_;
  std::size_t page_bytes_;
  unsigned page_bits_;
  std::size_t header_bytes_;
  std::vector<std::shared_ptr<char>> pages_;
  std::uint64_t end_ = 0;
  std::uint64_t key_bytes_ = 0;
};

}  // namespace bitsieve
