#include "engine/pipeline/job_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "bitsieve/error.hpp"
#include "engine/io/byte_source.hpp"
#include "engine/io/decoder.hpp"
#include "engine/io/replacement_file.hpp"

namespace bitsieve {
namespace {

namespace fs = std::filesystem;

void require(bool condition, const char* message) {
  if (!condition) throw BadArgument(message);
}

/// Such a name promises a format, and taking or writing lines of text under it would mislead.
void refuse_binary_name(const fs::path& path, bool is_output) {
  constexpr std::array stored_sets{".roaring", ".roaring64", ".u32", ".u64"};
  constexpr std::array compressed{".gz", ".zst", ".xz", ".bz2"};
  const std::string extension = path.extension();
  if (std::ranges::count(stored_sets, extension) > 0) {
    throw BadArgument(fmt::format("{}: {} names a binary format, and bitsieve reads and writes only text",
                                  printable(path.native()), extension));
  }
  if (is_output && std::ranges::count(compressed, extension) > 0) {
    throw BadArgument(fmt::format("{}: the output would not be compressed; pipe it into the compressor",
                                  printable(path.native())));
  }
}

void check_callback(const Job& job) {
  if (const auto* callback = std::get_if<Output::Callback>(&job.output.target)) {
    require(*callback != nullptr, "the output's callback is empty");
    require(!job.options.count_only,
            "count_only writes text; for the number alone, use Output::none() and Stats::results");
  }
}

/// The status of the file that the job would write in place, if any.
std::optional<struct stat> written_in_place(const Output& output) {
  struct stat status{};
  if (const auto* descriptor = std::get_if<Output::Descriptor>(&output.target))
    fstat(descriptor->number, &status);
  const auto* path = std::get_if<fs::path>(&output.target);
  if (path != nullptr && !find_replaceable(*path, output.name)) stat(path->c_str(), &status);
  return S_ISREG(status.st_mode) ? std::optional(status) : std::nullopt;
}

}  // namespace

KeyType check_call(const Job& job) {
  const Options& options = job.options;
  require(job.command != Command::intersect || job.inputs.size() >= 2, "intersect needs at least two inputs");
  require(job.command != Command::diff || job.inputs.size() >= 2, "diff needs at least two inputs");
  require(job.times.least >= 1, "occurrences count from 1; for the keys that an input lacks, use diff");
  require(job.times.least <= job.times.most, "the range of occurrences must give its lower end first");
  require(!options.per_file || job.command == Command::occurs || job.command == Command::count,
          "--per-file applies only to occurs and count");
  require(!options.top || job.command == Command::count, "--top applies only to count");
  require(options.top != 0, "--top must be at least 1");
  if (!options.type || (options.type != KeyType::integer && options.type != KeyType::ipv4))
    throw BadArgument("this command takes whole numbers or addresses; say which with -t int or -t ipv4");

  require(options.type != KeyType::ipv4 || options.record_end != '.',
          "--record-end cannot be the dot of an address");

  check_callback(job);
  return *options.type;
}

void check_names(const std::vector<Input>& inputs, const Output& output) {
  if (const auto* path = std::get_if<fs::path>(&output.target)) refuse_binary_name(*path, true);
  require(!inputs.empty(), "there is no input");
  std::set<int> descriptors;
  for (const Input& input : inputs) {
    if (!input.encoding.empty()) require_known_encoding(input.encoding);
    if (const auto* path = std::get_if<Input::Path>(&input.source)) refuse_binary_name(path->native, false);
    const auto* descriptor = std::get_if<Input::Descriptor>(&input.source);
    if (descriptor != nullptr && !descriptors.insert(descriptor->number).second) {
      throw BadArgument(printable(input.name) + " is named twice, but can be read only once");
    }
  }
}

std::optional<std::uint64_t> check_files(const std::vector<Input>& inputs, const Output& output) {
  const std::optional<struct stat> written = written_in_place(output);
  std::set<std::pair<dev_t, ino_t>> pipes;
  std::uint64_t total = 0;
  bool total_known = true;
  for (const Input& input : inputs) {
    const std::optional<struct stat> status = inspect(input);
    if (!status) {
      total += std::get<std::string_view>(input.source).size();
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
    total += static_cast<std::uint64_t>(status->st_size);
    total_known = total_known && S_ISREG(status->st_mode);
  }
  return total_known ? std::optional(total) : std::nullopt;
}

}  // namespace bitsieve
