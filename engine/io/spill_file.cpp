#include "engine/io/spill_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace bitsieve {
namespace {

constexpr std::string_view remedy = "choose another directory with --temp-dir, or raise --memory";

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
  if (!file_) throw_io_error(folder_.native(), "cannot create a temporary file", errno, remedy);
  unlink(name.c_str());
}

void SpillFile::append(std::string_view bytes) {
  open();
  if (!write_fully(file_.descriptor(), bytes))
    throw_io_error(folder_.native(), "cannot write a temporary file", errno, remedy);
  size_ += bytes.size();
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
