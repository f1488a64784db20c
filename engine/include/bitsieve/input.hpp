/// Where a job reads keys from.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace bitsieve {

/// Describes one input; nothing is opened until a job reads it. A plain value, cheap to copy.
struct Input {
  struct Path {
    std::string native;
  };
  struct Descriptor {
    int number;
  };

  /// A file, FIFO or device.
  static Input file(const std::filesystem::path& path) {
    return {.source = Path{path.string()}, .name = path.string()};
  }
  /// An open descriptor, read from where it stands to its end, and left open.
  static Input descriptor(int number, std::string name = "(descriptor)") {
    return {.source = Descriptor{number}, .name = std::move(name)};
  }
  static Input standard_input() { return descriptor(0, "(standard input)"); }
  /// Bytes as a file would hold them. They are not copied, and must outlive the job.
  static Input memory(std::string_view bytes, std::string name = "(memory)") {
    return {.source = bytes, .name = std::move(name)};
  }

  std::variant<Path, Descriptor, std::string_view> source;
  /// What messages and statistics call it.
  std::string name;
  /// The first row is a header, whatever it holds. One without a digit is taken for a header anyway.
  bool header = false;
  /// An iconv name. If empty, the bytes are taken as they stand unless they open with a UTF-16 BOM.
  std::string encoding{};
};

}  // namespace bitsieve
