#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/formats/opening.hpp"
#include "engine/formats/row_framer.hpp"
#include "engine/formats/text_source.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// An input that has been read as far as its first row of keys.
struct OpenedInput {
  std::string_view name;
  std::unique_ptr<ByteSource> bytes;
  bool had_utf8_bom = false;
  /// It has no row, not even a header.
  bool empty = true;
  /// Of the bytes that the framer holds.
  Opening opening;
  /// The line on which the rest begins.
  std::uint64_t line = 1;
  /// Every line end of the file ends a row, and the rest begins at `rows_offset` in it.
  bool divisible = false;
  std::uint64_t rows_offset = 0;
  /// What went wrong just after the bytes that are held, which waits for any fault within them.
  std::exception_ptr fault{};
};

/// Opens a job's inputs one after another.
class InputOpener {
 public:
  InputOpener(Workspace& workspace, const LineDialect& dialect, const Options& options, KeyType type)
      : workspace_(workspace), dialect_(dialect), options_(options), type_(type), cutter_(dialect) {}

  /// Leaves what it has read with the framer, the opening included. `is_answered` says that each
  /// row's result can be seen at once, so that a pipe's writer may wait for it.
  OpenedInput open(const Input& input, RowFramer& framer, bool is_answered);

 private:
  /// Reads on, by enough to be worth another look. False at the end.
  bool read_more(OpenedInput& input, RowFramer& framer);
  /// The first read. A table's goes on to a line end outside quotes, as a cell may hold one of another kind.
  bool read_to_first_end(const Input& input, OpenedInput& opened, RowFramer& framer);
  /// Nullopt until there are rows enough to tell.
  std::optional<Opening> read_opening(const FirstRows& first);

  Workspace& workspace_;
  const LineDialect& dialect_;
  const Options& options_;
  KeyType type_;
  RecordCutter cutter_;
};

/// "name:line: message".
std::string located(std::string_view name, std::uint64_t line, std::string_view message);

/// Makes a BadInput of a StreamFault or TextFault from `body`, for rows that begin on `line`. Both are read
/// only then.
void locating_faults(std::string_view name, const LineDialect& dialect, const std::uint64_t& line,
                     const WholeRows& rows, const std::function<void()>& body);

}  // namespace bitsieve
