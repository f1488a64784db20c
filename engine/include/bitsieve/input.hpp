/// Where a job reads keys from.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "bitsieve/set_format.hpp"

namespace bitsieve {

/// A column of a table.
struct Field {
  /// By its number, from 1.
  template <std::integral Number>
  Field(Number number) : column(number > 0 ? static_cast<std::uint64_t>(number) : 0) {}
  /// By its name in the header, whatever the case and the blanks around it.
  Field(std::string name) : column(std::move(name)) {}
  Field(const char* name) : column(std::string(name)) {}

  std::variant<std::uint64_t, std::string> column;
};

/// Describes one input; nothing is opened until a job reads it. A plain value, cheap to copy.
struct Input {
  struct Path {
    std::string native;
  };
  struct Descriptor {
    int number;
  };

  /// A file, FIFO or device. Like any input, it may be compressed with gzip, zstd, xz or bzip2.
  static Input file(const std::filesystem::path& path);
  /// An open descriptor, read from where it stands to its end, and left open.
  static Input descriptor(int number, std::string name = "(descriptor)") {
    return {.source = Descriptor{number}, .name = std::move(name)};
  }
  static Input standard_input() { return descriptor(0, "(standard input)"); }
  /// Bytes as a file would hold them. They are not copied, and must outlive the job.
  static Input memory(std::string_view bytes, std::string name = "(memory)") {
    return {.source = bytes, .name = std::move(name)};
  }

  /// A copy with one more field: `Input::file("people.csv").keyed_by("email")`.
  [[nodiscard]] Input keyed_by(Field field) const;

  std::variant<Path, Descriptor, std::string_view> source;
  /// What messages and statistics call it.
  std::string name;
  /// The first row is a header, whatever it holds. For numbers, a first key without a digit is one anyway.
  bool header = false;
  /// An iconv name. If empty, the bytes are taken as they stand unless they open with a UTF-16 or UTF-32 BOM.
  std::string encoding{};
  /// Makes it a table, with its key in these columns. Several make one text key, joined by TAB.
  std::vector<Field> fields{};
  /// Without fields, it is still read as CSV rows, whose key is their only cell or else their whole text.
  /// file() sets this for a name that ends in .csv.
  bool csv = false;
  /// Between a table's cells; ' ' means runs of blanks, with no quoting. Default: the one of , ; TAB and |
  /// that its first rows show.
  std::optional<char> delimiter{};
  /// file() takes it from the name. A stored set has none of the above, and is decompressed only if its name
  /// says so.
  SetFormat format = SetFormat::text;
};

}  // namespace bitsieve
