#include "engine/cli/names.hpp"

namespace bitsieve::cli {

Input input_named(const std::string& name) {
  return name == "-" ? Input::standard_input() : Input::file(name);
}

Output output_named(const std::string& name) {
  return name == "-" ? Output::standard_output() : Output::file(name);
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
