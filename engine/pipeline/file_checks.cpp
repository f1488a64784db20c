#include "engine/pipeline/file_checks.hpp"

#include <fmt/format.h>

#include <set>

#include "bitsieve/error.hpp"
#include "engine/io/decoder.hpp"
#include "engine/io/file_names.hpp"
#include "engine/io/links.hpp"
#include "engine/io/replacement_file.hpp"

namespace bitsieve {
namespace {

namespace fs = std::filesystem;

/// The status of the file that the job would write in place, if any.
std::optional<struct stat> written_in_place(const Output& output) {
  struct stat status{};
  if (const auto* descriptor = std::get_if<Output::Descriptor>(&output.target))
    fstat(descriptor->number, &status);
  const auto* path = std::get_if<fs::path>(&output.target);
  if (path != nullptr && !is_replaceable(follow_links(*path))) stat(path->c_str(), &status);
  return S_ISREG(status.st_mode) ? std::optional(status) : std::nullopt;
}

}  // namespace

void check_names(const std::vector<Input>& inputs, const Output& output) {
  if (const auto* path = std::get_if<fs::path>(&output.target)) check_output_name(*path);
  if (inputs.empty()) throw BadArgument("there is no input");
  std::set<int> descriptors;
  for (const Input& input : inputs) {
    if (!input.encoding.empty()) require_known_encoding(input.encoding);
    const auto* descriptor = std::get_if<Input::Descriptor>(&input.source);
    if (descriptor != nullptr && !descriptors.insert(descriptor->number).second) {
      throw BadArgument(printable(input.name) + " is named twice, but can be read only once");
    }
  }
}

InputSizes check_files(const std::vector<Input>& inputs, const Output& output) {
  const std::optional<struct stat> written = written_in_place(output);
  std::set<std::pair<dev_t, ino_t>> pipes;
  InputSizes sizes;
  for (const Input& input : inputs) {
    const std::optional<struct stat> status = inspect(input);
    if (!status) {
      sizes.known_bytes += std::get<std::string_view>(input.source).size();
      continue;
    }
    if (written && same_file(*written, *status)) {
      throw BadInput(
          fmt::format("{}: this input is also the output; to replace a file with the result, use -o",
                      printable(input.name)));
    }
    if (S_ISFIFO(status->st_mode) && !pipes.emplace(status->st_dev, status->st_ino).second) {
      throw BadArgument(printable(input.name) + " is a pipe that is named twice, but can be read only once");
    }
    sizes.known_bytes += static_cast<std::uint64_t>(status->st_size);
    sizes.all_known = sizes.all_known && S_ISREG(status->st_mode);
  }
  return sizes;
}

}  // namespace bitsieve
