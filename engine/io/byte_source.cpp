#include "engine/io/byte_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "bitsieve/error.hpp"
#include "engine/io/file.hpp"

namespace bitsieve {
namespace {

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}

  void read_reserved(std::uint64_t offset, std::span<char> out) const override {
    bytes_.copy(out.data(), out.size(), offset);
  }
  [[nodiscard]] std::uint64_t bytes_consumed() const override { return offset_; }

 private:
  std::optional<std::size_t> read_next(std::span<char> out) override {
    if (offset_ == bytes_.size()) return std::nullopt;
    const std::size_t count = bytes_.copy(out.data(), out.size(), offset_);
    offset_ += count;
    return count;
  }

  std::optional<std::uint64_t> reserve_next(std::size_t count) override {
    if (count > bytes_.size() - offset_) return std::nullopt;
    return std::exchange(offset_, offset_ + count);
  }

  std::string_view bytes_;
  std::size_t offset_ = 0;
};

// Read rather than mapped: a copy into a cached buffer is as fast as the page faults, counts against no
// memory cap, and cannot die of SIGBUS when the file shrinks.
class RegularFileSource final : public ByteSource {
 public:
  RegularFileSource(File file, std::string name, std::uint64_t size)
      : file_(std::move(file)),
        name_(std::move(name)),
        size_(size),
        start_(static_cast<std::uint64_t>(std::max<off_t>(lseek(file_.descriptor(), 0, SEEK_CUR), 0))),
        offset_(start_) {
    posix_fadvise(file_.descriptor(), 0, 0, POSIX_FADV_SEQUENTIAL);
  }

  void read_reserved(std::uint64_t offset, std::span<char> out) const override {
    if (read_fully_at(file_.descriptor(), offset, out, name_) < out.size()) throw_shrunk();
  }
  void uncache_behind(std::uint64_t offset, std::size_t count) const override {
    // Seldom, and well behind the blocks that other threads are reading.
    constexpr std::uint64_t step = std::uint64_t{8} << 20;
    if (offset > start_ + step && offset / step != (offset + count) / step)
      uncache(file_.descriptor(), start_, offset - start_ - step);
  }
  [[nodiscard]] std::uint64_t bytes_consumed() const override { return offset_ - start_; }

 private:
  std::optional<std::size_t> read_next(std::span<char> out) override {
    const std::size_t count = read_fully_at(file_.descriptor(), offset_, out, name_);
    offset_ += count;
    if (count > 0) return count;
    // Files under /sys claim more bytes than they have, so ending early proves nothing by itself.
    struct stat now{};
    if (fstat(file_.descriptor(), &now) == 0 && std::cmp_less(now.st_size, size_)) throw_shrunk();
    lseek(file_.descriptor(), static_cast<off_t>(offset_), SEEK_SET);
    return std::nullopt;
  }

  std::optional<std::uint64_t> reserve_next(std::size_t count) override {
    if (offset_ + count > size_) return std::nullopt;
    return std::exchange(offset_, offset_ + count);
  }

  [[noreturn]] void throw_shrunk() const {
    throw BadInput(printable(name_) +
                   ": the file shrank while it was read; run again once nothing is writing it");
  }

  File file_;
  std::string name_;
  std::uint64_t size_;
  std::uint64_t start_;
  std::uint64_t offset_;
};

class PipeSource final : public ByteSource {
 public:
  PipeSource(File file, std::string name) : file_(std::move(file)), name_(std::move(name)) {
    constexpr int pipe_bytes =
        1 << 20;  // The default of 64 KiB makes both ends sleep and wake far too often.
    fcntl(file_.descriptor(), F_SETPIPE_SZ, pipe_bytes);
  }

  [[nodiscard]] std::uint64_t bytes_consumed() const override { return consumed_; }

 private:
  std::optional<std::size_t> read_next(std::span<char> out) override {
    constexpr int patience_ms = 50;
    pollfd wanted{.fd = file_.descriptor(), .events = POLLIN, .revents = 0};
    const int ready = poll(&wanted, 1, patience_ms);
    if (ready == 0) return 0;
    const ssize_t count = ready < 0 ? -1 : ::read(file_.descriptor(), out.data(), out.size());
    if (count == 0) return std::nullopt;
    if (count < 0) {
      if (errno != EINTR && errno != EAGAIN) throw_io_error(name_, "cannot read");
      return 0;
    }
    consumed_ += static_cast<std::uint64_t>(count);
    return static_cast<std::size_t>(count);
  }

  File file_;
  std::string name_;
  std::uint64_t consumed_ = 0;
};

}  // namespace

std::optional<std::size_t> ByteSource::read(std::span<char> out) {
  if (!ahead_.empty()) {
    const std::size_t count = ahead_.copy(out.data(), out.size());
    drop_ahead(count);
    return count;
  }
  const std::optional<std::size_t> count = ended_ ? std::nullopt : read_next(out);
  ended_ = !count;
  return count;
}

bool ByteSource::opens_with(std::string_view pattern, const std::function<void()>& waiting) {
  const auto agrees = [](char want, char have) { return want == '?' || want == have; };
  for (;; waiting()) {
    const auto [wanted, had] = std::ranges::mismatch(pattern, ahead_, agrees);
    if (wanted == pattern.end() || had != ahead_.end() || ended_) return wanted == pattern.end();
    std::array<char, 4096> bytes{};  // A whole page, which keeps later reads aligned.
    const std::optional<std::size_t> count = read_next(bytes);
    ended_ = !count;
    ahead_.append(bytes.data(), count.value_or(0));
  }
}

std::unique_ptr<ByteSource> open_bytes(const Input& input) {
  if (const auto* bytes = std::get_if<std::string_view>(&input.source))
    return std::make_unique<MemorySource>(*bytes);

  const auto* path = std::get_if<Input::Path>(&input.source);
  // Without O_NONBLOCK, opening a FIFO would wait for its writer and could not be cancelled.
  File file(path != nullptr ? open(path->native.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
                            : fcntl(std::get<Input::Descriptor>(input.source).number, F_DUPFD_CLOEXEC, 0));
  struct stat status{};
  if (!file || fstat(file.descriptor(), &status) != 0) throw_io_error(input.name, "cannot open");
  if (!S_ISREG(status.st_mode)) return std::make_unique<PipeSource>(std::move(file), input.name);
  return std::make_unique<RegularFileSource>(std::move(file), input.name,
                                             static_cast<std::uint64_t>(status.st_size));
}

std::optional<struct stat> inspect(const Input& input) {
  struct stat status{};
  if (const auto* path = std::get_if<Input::Path>(&input.source)) {
    if (stat(path->native.c_str(), &status) != 0 ||
        faccessat(AT_FDCWD, path->native.c_str(), R_OK, AT_EACCESS) != 0) {
      throw_io_error(input.name, "cannot open");
    }
  } else if (const auto* descriptor = std::get_if<Input::Descriptor>(&input.source)) {
    if (fstat(descriptor->number, &status) != 0) throw_io_error(input.name, "cannot read");
  } else {
    return std::nullopt;
  }
  if (S_ISDIR(status.st_mode)) throw_io_error(input.name, "cannot read", EISDIR, "name the files in it");
  return status;
}

}  // namespace bitsieve
