#include "engine/io/file_names.hpp"

#include <algorithm>
#include <array>

#include "bitsieve/error.hpp"
#include "engine/io/links.hpp"

namespace bitsieve {
namespace {

std::string lower_extension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
  return extension;
}

std::optional<Compression> compression_by_extension(const std::filesystem::path& path) {
  using Marked = std::pair<std::string_view, Compression>;
  static constexpr std::array extensions{Marked{".gz", Compression::gzip}, Marked{".zst", Compression::zstd},
                                         Marked{".xz", Compression::xz}, Marked{".bz2", Compression::bzip2}};
  const auto* const found = std::ranges::find(extensions, lower_extension(path), &Marked::first);
  return found == extensions.end() ? std::nullopt : std::optional(found->second);
}

/// The one before that of any compression.
std::string format_extension(const std::filesystem::path& path) {
  return lower_extension(compression_by_extension(path) ? path.stem() : path);
}

/// Nullopt if the name chooses nothing, as .txt does not: text is what any other name holds.
std::optional<SetFormat> format_by_extension(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  for (const SetFormat format : {SetFormat::roaring, SetFormat::roaring64, SetFormat::u32, SetFormat::u64}) {
    if (extension == '.' + std::string(name_of(format))) return format;
  }
  return extension == ".csv" ? std::optional(SetFormat::text) : std::nullopt;
}

/// Of the names that the path leads through, the last for which `meaning` has one.
template <class Meaning>
std::filesystem::path telling_name(const std::filesystem::path& path, Meaning meaning) {
  const std::vector<std::filesystem::path> names = link_chain(path);
  return *std::find_if(names.rbegin(), names.rend() - 1, meaning);
}

}  // namespace

std::optional<Compression> compression_named(const std::filesystem::path& path) {
  return compression_by_extension(telling_name(path, compression_by_extension));
}

std::optional<Compression> compression_named(const Input& input) {
  const auto* const path = std::get_if<Input::Path>(&input.source);
  return path != nullptr ? compression_named(path->native) : compression_by_extension(input.name);
}

bool is_named_csv(const std::filesystem::path& path) {
  return format_extension(telling_name(path, format_by_extension)) == ".csv";
}

void check_output_name(const std::filesystem::path& path) {
  if (path.empty()) throw BadArgument("the output's file name is empty");
  constexpr std::array foreign{".7z",  ".bgz", ".br",  ".bzip2", ".gzip", ".lz4", ".lzma", ".parquet",
                               ".rar", ".tar", ".tgz", ".xls",   ".xlsx", ".zip", ".zstd"};
  const auto is_foreign = [&](const std::filesystem::path& name) {
    return std::ranges::contains(foreign, format_extension(name));
  };
  if (std::ranges::none_of(link_chain(path), is_foreign)) return;
  throw BadArgument(
      "the output's name promises a format that bitsieve does not write; to compress it, end it in .gz, "
      ".zst, .xz or .bz2");
}

SetFormat format_of(const std::filesystem::path& path) {
  return format_by_extension(telling_name(path, format_by_extension)).value_or(SetFormat::text);
}

}  // namespace bitsieve
