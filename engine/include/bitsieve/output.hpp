/// Where a job's results go.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "bitsieve/set_format.hpp"

namespace bitsieve {

/// Which of compare's two inputs hold a key.
enum class Side : std::uint8_t { none, left, right, both };

/// One key or row of a job's answer.
struct Result {
  /// The integer, or the address with its first part in the top byte of the low 32 bits.
  std::uint64_t value = 0;
  /// If set, the key is static_cast<std::int64_t>(value), which is below zero.
  bool negative = false;
  /// From compare(); otherwise Side::none.
  Side side = Side::none;
  /// From count(); otherwise 0.
  std::uint64_t count = 0;
  /// A text key; or from dedup(), keep() and drop(), whatever the key type, the row without its line end.
  /// Valid during the callback.
  std::string_view text{};

  friend bool operator==(const Result&, const Result&) = default;
};

/// Describes a destination; nothing is opened until a job starts. A plain value.
struct Output {
  struct Descriptor {
    int number;
  };
  using Callback = std::function<void(std::span<const Result>)>;

  /// Lines of text. The file appears whole or stays as it was, so it may also be an input. An existing
  /// file keeps its mode, a symbolic link is followed, and a device or FIFO is written in place. A name that
  /// ends in .gz, .zst, .xz or .bz2 is compressed.
  static Output file(const std::filesystem::path& path) {
    return {.target = path, .name = path.string(), .format = format_of(path)};
  }
  /// Lines of text, written to an open descriptor that is left open.
  static Output descriptor(int number, std::string name = "(descriptor)") {
    return {.target = Descriptor{number}, .name = std::move(name)};
  }
  static Output standard_output() { return descriptor(1, "(standard output)"); }
  /// Lines of text, appended to a string that must outlive the job. It is outside the job's memory cap.
  static Output string(std::string& text) { return {.target = &text, .name = "(string)"}; }
  /// Batches of results, in order, one call at a time, on any of the job's threads. A span is valid during
  /// its call. An exception ends the job and reaches its caller.
  static Output callback(Callback callback) { return {.target = std::move(callback), .name = "(callback)"}; }
  /// Nowhere, for when the job's Stats say enough.
  static Output none() { return {}; }

  std::variant<std::monostate, std::filesystem::path, Descriptor, std::string*, Callback> target;
  /// What messages call it.
  std::string name;
  /// A stored set takes the place of text, for intersect(), unite(), diff() and occurs(). file() takes it
  /// from the name.
  SetFormat format = SetFormat::text;
};

/// Writes your own bytes to an Output, with the guarantees that jobs give. For one thread at a time.
class Writer {
 public:
  /// Opens the destination, which must not be a callback. Throws IoError if it cannot be written, and
  /// BadArgument if its name promises a format that no job writes, as .zip does.
  explicit Writer(const Output& output);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  /// Without commit(), a file stays as it was.
  ~Writer();

  /// Not buffered, unless the output is compressed.
  void write(std::string_view bytes);
  /// Puts a file in place, flushed to disk. Call it once, last.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bitsieve
