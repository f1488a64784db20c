// What an input's first rows say: its header, and for a table its dialect and key columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/formats/record_cutter.hpp"
#include "engine/formats/row_report.hpp"
#include "engine/formats/table_layout.hpp"

namespace bitsieve {

/// Of how many fields a plain list's key could be made, joined by TAB.
struct JoinedCells {
  std::size_t least = 1;
  std::size_t most = 1;
};
JoinedCells joined_cells_of(std::string_view key);

/// What makes an input's keys unfit to be compared with another's.
struct KeyShape {
  /// Above 1 if its keys are whole CSV rows, which have this delimiter.
  std::size_t row_cells = 1;
  std::optional<char> delimiter{};
  /// Of its first key, if it has no fields.
  std::optional<JoinedCells> joined{};
};

/// Its views point into the text that it was read from.
struct Opening {
  /// The titles and the header, which no reading of keys sees, end here.
  std::size_t bytes = 0;
  /// Those rows, without their line ends. The last is the header.
  std::vector<std::string_view> head{};
  /// Only the lack of a digit says that it is one.
  bool header_guessed = false;
  /// The length of a first row that is taken for a key, but has letters.
  std::size_t wordy_row_bytes = 0;
  std::optional<TableLayout> table{};
  KeyShape shape{};
};

/// The first lines of an input, from its first row on.
struct FirstRows {
  WholeRows rows;
  /// No more will come.
  bool complete;
  /// Its writer may be waiting for the answer to a row, and send no more until then.
  bool is_awaited;
  const Input& input;
  KeyType type;
};

/// The length of the blank lines and comments that the text begins with.
std::size_t filler_bytes(const WholeRows& rows, RecordCutter& cutter, const LineDialect& lines);

/// For an input of plain lines. Nullopt until there are rows enough to tell.
std::optional<Opening> read_line_opening(const FirstRows& first, RecordCutter& cutter,
                                         const LineDialect& lines);

/// Whether it is what a database or a spreadsheet writes for want of a number.
bool is_missing_value(std::string_view key);
/// Whether the first key of an input of numbers names its column.
bool is_number_header(std::string_view key);

/// A column's name, trimmed and folded, and cut short if it is thousands of bytes long.
std::string plain_name(std::string_view name);
std::size_t wordy_bytes(std::string_view row);

}  // namespace bitsieve
