#include "engine/io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "bitsieve/error.hpp"

namespace bitsieve {
namespace {

/// Reserves a large write's blocks at once, as ext4 would spend a quarter of its time booking each by itself.
/// Only there: Btrfs would stop compressing.
void reserve_blocks(int descriptor, std::size_t bytes) {
  constexpr std::size_t min_bytes = std::size_t{128} << 10;
  struct statfs system{};
  if (bytes >= min_bytes && fstatfs(descriptor, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC &&
      (fcntl(descriptor, F_GETFL) & O_APPEND) == 0)
    fallocate(descriptor, FALLOC_FL_KEEP_SIZE, lseek(descriptor, 0, SEEK_CUR), static_cast<off_t>(bytes));
}

}  // namespace

void throw_io_error(std::string_view name, std::string_view action, int error, std::string_view remedy) {
  const std::error_code code(error, std::generic_category());
  throw IoError(fmt::format("{}: {}: {}{}{}", printable(name), action, code.message(),
                            remedy.empty() ? "" : "; ", remedy),
                code);
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool write_fully(int descriptor, std::string_view bytes, std::optional<std::uint64_t> offset) {
  if (!offset) reserve_blocks(descriptor, bytes.size());
  while (!bytes.empty()) {
    const ssize_t written = offset
                                ? pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(*offset))
                                : write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
      if (offset) *offset += static_cast<std::uint64_t>(written);
    } else if (errno == EAGAIN) {  // The descriptor was handed to us non-blocking.
      pollfd wanted{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool is_regular(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

void uncache(int descriptor, std::uint64_t offset, std::uint64_t bytes) noexcept {
  posix_fadvise(descriptor, static_cast<off_t>(offset), static_cast<off_t>(bytes), POSIX_FADV_DONTNEED);
}

std::size_t read_fully_at(int descriptor, std::uint64_t offset, std::span<char> out, std::string_view name) {
  std::size_t filled = 0;
  while (filled < out.size()) {
    const ssize_t got =
        pread(descriptor, out.data() + filled, out.size() - filled, static_cast<off_t>(offset + filled));
    if (got == 0) break;
    if (got > 0) {
      filled += static_cast<std::size_t>(got);
    } else if (errno != EINTR) {
      throw_io_error(name, "cannot read");
    }
  }
  return filled;
}

}  // namespace bitsieve
