#include "engine/cli/names.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "bitsieve/error.hpp"

namespace bitsieve::cli {

Input input_named(const std::string& name) {
  return name == "-" ? Input::standard_input() : Input::file(name);
}

Output output_named(const std::string& name) {
  return name == "-" ? Output::standard_output() : Output::file(name);
}

bool is_standard_output(const std::string& name) {
  struct stat named{};
  struct stat standard{};
  // A terminal or /dev/null may take several outputs.
  return name == "-" ||
         (stat(name.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
          !S_ISCHR(named.st_mode) && named.st_dev == standard.st_dev && named.st_ino == standard.st_ino);
}

void refuse_closed_descriptor(const std::string& name) {
  namespace fs = std::filesystem;
  std::error_code error;
  // Any other error, such as a loop of links, is for the job to report.
  if (fs::exists(name, error) || error) return;
  fs::path path = name;
  while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path);
  if (fs::equivalent(path.parent_path(), "/proc/self/fd", error))
    throw IoError(printable(name) + ": that descriptor is not open",
                  std::make_error_code(std::errc::bad_file_descriptor));
}

bool would_replace(const std::string& output, const std::string& other) {
  namespace fs = std::filesystem;
  if (output == "-" || other.empty()) return false;
  const fs::path path = other == "-" ? "/dev/stdin" : other;
  std::error_code error;
  if (fs::exists(output, error))
    return fs::is_regular_file(output, error) && fs::equivalent(output, path, error);
  return fs::weakly_canonical(fs::absolute(output), error) == fs::weakly_canonical(fs::absolute(path), error);
}

}  // namespace bitsieve::cli
