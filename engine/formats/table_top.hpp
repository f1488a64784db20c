// What the two ways of opening a table share: by a column's name, and by its first row.
#pragma once

#include "engine/formats/top_rows.hpp"

namespace bitsieve {

inline constexpr std::string_view usual_delimiters = ",;\t|";

inline std::string possible_delimiters(const Input& input) {
  return input.delimiter ? std::string(1, *input.delimiter) : std::string(usual_delimiters);
}

/// Thrown when the rows so far cannot tell.
struct NeedsMoreRows {};

struct FirstRowMarks {
  /// Where its line end begins, or the text's size.
  std::size_t end = 0;
  /// Each of those that it has outside quotes.
  std::string delimiters;
};

/// Goes through the first row while its delimiter is unknown, so any of `delimiters` may start a cell.
/// Nullopt if a quote is open and more text may come.
std::optional<FirstRowMarks> marks_of_first_row(std::string_view text, bool complete, kernels::EndBytes ends,
                                                std::string_view delimiters, bool quotes);

/// One of the usual delimiters, as the value of -d.
std::string_view typed_delimiter(char delimiter);
[[noreturn]] void refuse_two_delimiters(std::size_t offset, char one, char other);

/// A header, or a first row, under one delimiter.
struct LeadingRow {
  TopRow row;
  TableDialect dialect;
  std::vector<std::string_view> rows_so_far;
};

/// A table's first rows, and what the options say of them.
struct TableTop {
  const FirstRows& first;
  const LineDialect& lines;
  std::optional<bool> quotes;

  [[nodiscard]] const std::vector<Field>& fields() const { return first.input.fields; }
  [[nodiscard]] TopRows rows(std::optional<char> delimiter) const {
    return {first, lines, delimiter, quotes};
  }
  [[nodiscard]] Opening opening_of(const LeadingRow& found, bool is_header) const;
};

/// What the first line end outside quotes says, in all the bytes read so far. Undecided until there is one.
LoneCr decide_table_lone_cr(std::string_view bytes, bool complete, const Input& input,
                            const LineDialect& lines, std::optional<bool> quotes);

/// Nullopt until there are rows enough to tell. Throws TextFault.
std::optional<Opening> read_table_opening(const FirstRows& first, const LineDialect& lines,
                                          std::optional<bool> quotes);

// Both throw TextFault or NeedsMoreRows.
Opening open_by_name(const TableTop& top);
Opening open_by_first_row(const TableTop& top);

}  // namespace bitsieve
