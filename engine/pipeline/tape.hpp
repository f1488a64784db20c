// Streams of bytes that are written once and read in order, a page at a time.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/pipeline/workspace.hpp"
#include "engine/support/growing.hpp"
#include "engine/support/short_numbers.hpp"

namespace bitsieve {

/// On disk each page begins with the offset of the next, so that any length takes one page of memory. For one
/// thread at a time.
class Tape {
 public:
  enum class Medium : std::uint8_t {
    memory,
    disk,
    /// Memory while the store has room and nothing is on disk, as a sweep that reads from there needs the
    /// pool.
    memory_first,
  };

  Tape(Workspace& workspace, Medium medium) : workspace_(&workspace), medium_(medium) {}

  /// Slack follows `bytes`.
  void append(std::string_view bytes) {
    if (!bytes.empty() && bytes.size() + text_slack <= room()) {
      at_ = copy_with_slack(bytes, at_);
      __builtin_prefetch(at_ + 128, 1);  // Too many tapes are written in turn for the processor to follow.
    } else {
      append_exactly(bytes);
    }
  }
  void append_exactly(std::string_view bytes);
  void append_number(std::uint64_t number) {
    if (room() >= max_number_bytes) {
      at_ = put_number(number, at_);
    } else {
      std::array<char, max_number_bytes> bytes{};
      append_exactly({bytes.data(), put_number(number, bytes.data())});
    }
  }
  /// Call it before reading.
  void close();

 private:
  friend class TapeReader;
  static constexpr std::size_t link_bytes = sizeof(std::uint64_t);

  [[nodiscard]] std::size_t room() const { return static_cast<std::size_t>(end_ - at_); }
  /// Puts the present page in its place.
  void store_page(bool last);

  Workspace* workspace_;
  Medium medium_;
  std::vector<std::shared_ptr<char>> resident_;  // The first pages.
  std::shared_ptr<char> page_;
  char* at_ = nullptr;
  char* end_ = nullptr;
  std::uint64_t size_ = 0;  // Until it is closed, with the room in its last page.
  std::uint64_t first_offset_ = 0;
  std::optional<std::uint64_t> next_offset_;
};

/// For one thread at a time. Reading past the end throws.
class TapeReader {
 public:
  enum class Pass : std::uint8_t { early, last };

  /// The last pass lets the tape's room on disk be used again.
  TapeReader(const Tape& tape, Pass pass)
      : tape_(&tape), pass_(pass), unloaded_(tape.size_), offset_(tape.first_offset_) {}

  [[nodiscard]] bool done() const { return at_ == end_ && unloaded_ == 0; }

  std::uint64_t number() {
    const std::uint16_t unit = left() >= 2 ? load<std::uint16_t>(at_) : more_units;
    if (unit >= more_units) return long_number();
    at_ += sizeof unit;
    return unit;
  }
  /// Call it before number() if more tapes are read in turn than the processor can follow.
  void prefetch() const { __builtin_prefetch(at_ + 64); }
  void copy(std::size_t size, Bytes& out) {
    if (size + text_slack <= left()) {
      out.grow_to(copy_with_slack({at_, size}, out.room(size)));
      pass(size);
    } else {
      cross_pages(size, &out);
    }
  }
  void skip(std::size_t size) {
    if (size <= left()) {
      pass(size);
    } else {
      cross_pages(size, nullptr);
    }
  }

 private:
  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
  void pass(std::size_t size) {
    at_ += size;
    __builtin_prefetch(at_ + 128);
    __builtin_prefetch(at_ + 192);
  }
  std::uint64_t long_number();
  void cross_pages(std::size_t size, Bytes* out);
  void load_page();

  const Tape* tape_;
  Pass pass_;
  std::shared_ptr<char> page_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::uint64_t unloaded_;
  std::size_t loaded_pages_ = 0;
  std::uint64_t offset_;  // Of the next page on disk.
};

}  // namespace bitsieve
