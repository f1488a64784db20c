#include "engine/formats/table_top.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bitsieve {

std::optional<FirstRowMarks> marks_of_first_row(std::string_view text, bool complete, kernels::EndBytes ends,
                                                std::string_view delimiters, bool quotes) {
  std::size_t at = 0;
  std::string seen;
  for (bool starts_cell = true; at < text.size() && !is_one_of(text[at], ends); ++at) {
    if (text[at] == '"' && starts_cell && quotes) {
      const std::size_t close = text.find('"', at + 1);
      if (close == std::string_view::npos && !complete) return std::nullopt;
      if (close != std::string_view::npos) at = close;  // A doubled quote then opens again.
    } else if (delimiters.contains(text[at])) {
      if (!seen.contains(text[at])) seen += text[at];
      starts_cell = true;
    } else {
      starts_cell = starts_cell && text[at] == ' ';
    }
  }
  return FirstRowMarks{.end = at, .delimiters = seen};
}

LoneCr decide_table_lone_cr(std::string_view bytes, bool complete, const Input& input,
                            const LineDialect& lines, std::optional<bool> quotes) {
  const bool quotes_hold_line_ends =
      quoting_for(input.delimiter, quotes) == Quoting::full && !lines.is_comment(bytes);
  const std::optional<FirstRowMarks> marks = marks_of_first_row(
      bytes, complete, lines.line_ends(LoneCr::ends_line), possible_delimiters(input), quotes_hold_line_ends);
  const std::string_view rest = marks ? bytes.substr(marks->end) : "";
  if (complete && rest.size() <= 1) return rest == "\r" ? LoneCr::ends_line : LoneCr::is_text;
  return LineDialect::decide_lone_cr(rest);
}

std::string_view typed_delimiter(char delimiter) {
  if (delimiter == '\t') return "tab";
  if (delimiter == ',') return ",";
  return delimiter == ';' ? "';'" : "'|'";
}

void refuse_two_delimiters(std::size_t offset, char one, char other) {
  throw TextFault(offset, fmt::format("the delimiter is unclear; name it with -d {} or -d {}",
                                      typed_delimiter(one), typed_delimiter(other)));
}

Opening TableTop::opening_of(const LeadingRow& found, bool is_header) const {
  const TopRow& row = found.row;
  if (row.end - row.begin > max_row_bytes) throw long_row_fault(row.begin);
  for (const std::size_t column : row.key_columns) {
    if (column < row.cells) continue;
    throw TextFault(row.begin,
                    fmt::format("the first row has no column {}, only {}; check -d and --field, which "
                                "takes digits for a position even if a column has them for its name",
                                column + 1, rows(found.dialect.delimiter).list_cells(row)));
  }
  TableLayout layout{.dialect = found.dialect, .key_columns = row.key_columns};
  if (!is_header) return {.table = layout};
  layout.columns = row.cells;
  return {.bytes = row.next, .head = found.rows_so_far, .table = layout};
}

std::optional<Opening> read_table_opening(const FirstRows& first, const LineDialect& lines,
                                          std::optional<bool> quotes) {
  const TableTop top{.first = first, .lines = lines, .quotes = quotes};
  const auto is_name = [](const Field& field) { return std::holds_alternative<std::string>(field.column); };
  try {
    return std::ranges::any_of(top.fields(), is_name) ? open_by_name(top) : open_by_first_row(top);
  } catch (const NeedsMoreRows&) {
    return std::nullopt;
  }
}

}  // namespace bitsieve
