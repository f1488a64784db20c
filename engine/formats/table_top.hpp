// What the two ways of opening a table share: by a column's name, and by its first row.
#pragma once

#include "engine/formats/top_rows.hpp"

namespace bitsieve {

inline constexpr std::string_view usual_delimiters = ",;\t|";

/// Thrown when the rows so far cannot tell.
struct NeedsMoreRows {};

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

/// Nullopt until there are rows enough to tell. Throws TextFault.
std::optional<Opening> read_table_opening(const FirstRows& first, const LineDialect& lines,
                                          std::optional<bool> quotes);

// Both throw TextFault or NeedsMoreRows.
Opening open_by_name(const TableTop& top);
Opening open_by_first_row(const TableTop& top);

}  // namespace bitsieve
