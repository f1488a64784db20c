// Descriptors, and whole reads and writes on them.
#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace bitsieve {

/// Throws IoError as "name: action: reason", then "; remedy" if there is one.
[[noreturn]] void throw_io_error(std::string_view name, std::string_view action, int error = errno,
                                 std::string_view remedy = {});

/// Owns a descriptor, or none if negative.
class File {
 public:
  File() = default;
  explicit File(int descriptor) noexcept : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] int descriptor() const noexcept { return descriptor_; }
  explicit operator bool() const noexcept { return descriptor_ >= 0; }

 private:
  int descriptor_ = -1;
};

/// Writes everything, at `offset` or else where the descriptor stands. On failure returns false, with errno
/// set.
[[nodiscard]] bool write_fully(int descriptor, std::string_view bytes,
                               std::optional<std::uint64_t> offset = std::nullopt);

/// Reads until `out` is full or the file ends, and returns the number of bytes.
std::size_t read_fully_at(int descriptor, std::uint64_t offset, std::span<char> out, std::string_view name);

/// False for a pipe, a terminal or a device.
bool is_regular(int descriptor);

inline bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Tells the system that these bytes will not be read again, so that its cache can serve others.
void uncache(int descriptor, std::uint64_t offset, std::uint64_t bytes) noexcept;

}  // namespace bitsieve
