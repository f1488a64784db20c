#include "engine/io/replacement_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <random>

namespace bitsieve {
namespace {

std::string proc_path(const File& file) { return fmt::format("/proc/self/fd/{}", file.descriptor()); }

}  // namespace

bool is_replaceable(const std::filesystem::path& followed) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::symlink_status(followed, absent);
  return !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
}

ReplacementFile::ReplacementFile(std::filesystem::path target, std::string name)
    : target_(std::move(target)),
      folder_(target_.has_parent_path() ? target_.parent_path() : "."),
      name_(std::move(name)) {
  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  // Renaming needs no right to the old file, but a read-only one is meant to stay.
  if (exists ? faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) != 0 : errno != ENOENT) {
    throw_io_error(name_, "cannot write");
  }
  const mode_t mode = exists ? 0600 : 0666;
  // A file without a name cannot outlive the process. NFS and some others have no such files.
  file_ = File(open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (!file_ || access(proc_path(file_).c_str(), F_OK) != 0) {
    std::filesystem::path temporary = unused_name();
    File named(open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    if (!named) throw_io_error(name_, "cannot create a file in its directory");
    file_ = std::move(named);
    temporary_ = std::move(temporary);
  }
  if (exists) {
    // Only root may give a file away. If even the group cannot be kept, its rights must not pass to ours.
    const bool same_group = fchown(file_.descriptor(), old.st_uid, old.st_gid) == 0 ||
                            fchown(file_.descriptor(), static_cast<uid_t>(-1), old.st_gid) == 0;
    const mode_t as_others = (old.st_mode & 0707) | ((old.st_mode & 07) << 3);
    fchmod(file_.descriptor(), same_group ? old.st_mode & 07777 : as_others);
  }
}

ReplacementFile::~ReplacementFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

std::filesystem::path ReplacementFile::unused_name() const {
  std::random_device random;
  return folder_ / fmt::format(".bitsieve-{:08x}{:08x}", random(), random());
}

void ReplacementFile::write(std::string_view bytes) {
  if (!writes_.write(file_.descriptor(), bytes)) throw_io_error(name_, "cannot write");
  // Starts the disk early, so that commit() has little left to wait for.
  constexpr off_t flush_bytes = off_t{8} << 20;
  written_ += static_cast<off_t>(bytes.size());
  if (written_ - flushing_ >= flush_bytes) {
    sync_file_range(file_.descriptor(), flushing_, written_ - flushing_, SYNC_FILE_RANGE_WRITE);
    flushing_ = written_;
  }
}

void ReplacementFile::commit() {
  if (fsync(file_.descriptor()) != 0 && errno != EINVAL) throw_io_error(name_, "cannot write");
  if (temporary_.empty()) {
    std::filesystem::path temporary = unused_name();
    if (linkat(AT_FDCWD, proc_path(file_).c_str(), AT_FDCWD, temporary.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      throw_io_error(name_, "cannot create a file in its directory");
    }
    temporary_ = std::move(temporary);
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0)
    throw_io_error(name_, "cannot put the new file in place");
  temporary_.clear();
}

}  // namespace bitsieve
