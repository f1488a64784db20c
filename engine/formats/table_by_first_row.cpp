// The rules that find a table's delimiter, and whether it has a header, when no column is named.

#include <algorithm>

#include "engine/formats/table_top.hpp"

namespace bitsieve {
namespace {

std::string delimiters_in_first_row(const TableTop& top) {
  const WholeRows& rows = top.first.rows;
  const std::optional<FirstRowMarks> marks =
      marks_of_first_row(rows.text, top.first.complete, top.lines.line_ends(rows.lone_cr), usual_delimiters,
                         top.quotes != false);
  if (!marks) throw NeedsMoreRows{};
  return marks->delimiters;
}

/// The median number of cells in the top rows, and how many rows have it.
std::pair<std::size_t, std::ptrdiff_t> usual_cells(const TableTop& top, std::optional<char> delimiter) {
  TopRows rows = top.rows(delimiter);
  std::vector<std::size_t> cells;
  while (const std::optional<TopRow> row = rows.next())
    cells.push_back(row->fault == QuoteFault::none ? row->cells : 1);
  if (rows.starved()) throw NeedsMoreRows{};
  if (cells.empty()) return {1, 0};
  std::ranges::sort(cells);
  const std::size_t usual = cells[(cells.size() - 1) / 2];
  return {usual, std::ranges::count(cells, usual)};
}

/// For whole rows, where it only says which quotes open a cell. A comma is often a decimal point between
/// semicolons, and seldom the other way round.
char most_regular_delimiter(const TableTop& top) {
  std::pair<std::ptrdiff_t, char> best{0, ','};
  for (const char delimiter : std::string_view(";\t,|")) {
    const auto [cells, rows] = usual_cells(top, delimiter);
    if (cells > 1 && rows > best.first) best = {rows, delimiter};
  }
  return best.second;
}

char delimiter_by_first_row(const TableTop& top) {
  if (top.first.input.delimiter) return *top.first.input.delimiter;
  const std::string seen = delimiters_in_first_row(top);
  if (top.fields().empty() && seen.size() != 1) return most_regular_delimiter(top);
  if (seen.size() > 1) refuse_two_delimiters(0, seen[0], seen[1]);
  if (seen.size() == 1) return seen.front();
  throw TextFault(
      0,
      "the first row has none of , ; TAB and |; name the delimiter with -d (-d space for blanks), or give "
      "this input no field if it is a plain list");
}

}  // namespace

Opening open_by_first_row(const TableTop& top) {
  TopRows rows = top.rows(delimiter_by_first_row(top));
  const std::optional<TopRow> row = rows.next();
  if (rows.starved()) throw NeedsMoreRows{};
  if (!row) return {.bytes = top.first.rows.text.size()};

  const std::string_view text = rows.splitter().text_of(*row);
  const std::string_view key =
      top.fields().empty() && row->cells > 1 ? text : rows.splitter().text_of(row->key);
  const bool guessed = !top.first.input.header && top.first.type != KeyType::text && is_number_header(key);
  const bool is_header = top.first.input.header || guessed;
  if (row->fault != QuoteFault::none && (is_header || !top.fields().empty()))
    throw TextFault(row->begin, rows.splitter().describe_fault(*row));
  Opening opening =
      top.opening_of({.row = *row, .dialect = rows.dialect(*row), .rows_so_far = {text}}, is_header);
  opening.header_guessed = guessed;
  if (!is_header && top.first.type != KeyType::text && wordy_bytes(key) > 0)
    opening.wordy_row_bytes = row->end;
  // A first row of one cell is a title if most rows have several.
  if (top.fields().empty())
    opening.shape.row_cells =
        row->cells > 1 ? row->cells : usual_cells(top, rows.dialect(*row).delimiter).first;
  if (opening.shape.row_cells > 1) opening.shape.delimiter = rows.dialect(*row).delimiter;
  if (opening.table) opening.table->is_list = top.fields().empty() && opening.shape.row_cells == 1;
  if (top.fields().empty()) opening.shape.joined = joined_cells_of(text);
  return opening;
}

}  // namespace bitsieve
