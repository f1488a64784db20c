#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "engine/io/file.hpp"

namespace bitsieve {

/// A stretch of a SpillFile.
struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
};

/// A job's one temporary file. It is made on first use and keeps no name, so that even `kill -9` leaves
/// nothing behind. For one thread at a time, except where it says otherwise.
class SpillFile {
 public:
  /// An empty `folder` means $TMPDIR, else /var/tmp.
  explicit SpillFile(std::filesystem::path folder);

  /// Makes the file now, which shows whether the folder can be used.
  void open();

  void append(std::string_view bytes);
  /// Reads from the front of `extent`, and moves its front on.
  void take(Extent& extent, std::span<char> out) const;
  /// Gives back the disk space of bytes that will not be read again.
  void discard(Extent extent) const noexcept;

  // Room of one size, for many threads at once.
  std::uint64_t claim_page(std::size_t bytes);
  void write_at(std::uint64_t offset, std::string_view bytes);
  /// Lets claim_page() give it out again.
  void free_page(std::uint64_t offset);
  void uncache(Extent extent) const noexcept {
    bitsieve::uncache(file_.descriptor(), extent.begin, extent.end - extent.begin);
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t bytes_written() const { return written_; }

  template <class Plain>
  Plain take_value(Extent& extent) const {
    Plain value{};
    take(extent, {reinterpret_cast<char*>(&value), sizeof value});
    return value;
  }

 private:
  std::filesystem::path folder_;
  File file_;
  std::uint64_t size_ = 0;
  std::atomic<std::uint64_t> written_ = 0;
  std::mutex mutex_;
  std::vector<std::uint64_t> free_pages_;
};

}  // namespace bitsieve
