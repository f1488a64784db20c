#include "engine/io/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <thread>

#include "bitsieve/error.hpp"

namespace bitsieve {

File lock_file(const std::filesystem::path& path, const std::function<void()>& waiting) {
  for (;;) {
    File file(open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat opened{};
    if (!file || fstat(file.descriptor(), &opened) != 0)
      throw_io_error(path.native(), "cannot open for changing");
    if (!S_ISREG(opened.st_mode))
      throw BadArgument(printable(path.native()) + " is not a regular file, so it cannot be changed");
    // Polled, as a blocking wait could not be cancelled.
    while (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) throw_io_error(path.native(), "cannot lock");
      waiting();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    struct stat named{};
    if (stat(path.c_str(), &named) == 0 && same_file(opened, named)) return file;
  }
}

}  // namespace bitsieve
