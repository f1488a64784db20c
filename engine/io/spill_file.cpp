#include "engine/io/spill_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace bitsieve {
namespace {

constexpr std::string_view spill_remedy = "choose another directory with --temp-dir, or raise --memory";

}  // namespace

SpillFile::SpillFile(std::filesystem::path folder) : folder_(std::move(folder)) {
  if (!folder_.empty()) return;
  const char* const from_environment = std::getenv("TMPDIR");
  // Not /tmp, which is often kept in memory.
  folder_ = from_environment != nullptr && *from_environment != '\0' ? from_environment : "/var/tmp";
}

void SpillFile::open() {
  if (file_) return;
  file_ = File(::open(folder_.c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600));
  if (file_) return;
  // NFS and some others cannot make a file without a name.
  std::string name = folder_ / "bitsieve-XXXXXX";
  file_ = File(mkostemp(name.data(), O_CLOEXEC));
  if (!file_) throw_io_error(folder_.native(), "cannot create a temporary file", errno, spill_remedy);
  unlink(name.c_str());
}

void SpillFile::append(std::string_view bytes) {
  open();
  write_at(size_, bytes);
  size_ += bytes.size();
}

std::uint64_t SpillFile::claim_page(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  open();
  if (free_pages_.empty()) return std::exchange(size_, size_ + bytes);
  const std::uint64_t offset = free_pages_.back();
  free_pages_.pop_back();
  return offset;
}

void SpillFile::free_page(std::uint64_t offset) {
  constexpr std::size_t most_remembered = std::size_t{1} << 17;  // A megabyte of memory.
  const std::scoped_lock lock(mutex_);
  if (free_pages_.size() < most_remembered) free_pages_.push_back(offset);
}

void SpillFile::write_at(std::uint64_t offset, std::string_view bytes) {
  if (!write_fully(file_.descriptor(), bytes, offset))
    throw_io_error(folder_.native(), "cannot write a temporary file", errno, spill_remedy);
  written_ += bytes.size();
}

void SpillFile::take(Extent& extent, std::span<char> out) const {
  if (read_fully_at(file_.descriptor(), extent.begin, out, folder_.native()) < out.size()) {
    throw_io_error(folder_.native(), "cannot read a temporary file", EIO);
  }
  extent.begin += out.size();
}

void SpillFile::discard(Extent extent) const noexcept {
  fallocate(file_.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(extent.begin),
            static_cast<off_t>(extent.end - extent.begin));
}

}  // namespace bitsieve
