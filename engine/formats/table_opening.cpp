// The rules that find a table's delimiter and header.
#include <fmt/format.h>

#include <algorithm>

#include "bitsieve/error.hpp"
#include "engine/formats/top_rows.hpp"
#include "engine/structures/text_matching.hpp"

namespace bitsieve {
namespace {

constexpr std::string_view usual_delimiters = ",;\t|";

/// Thrown when the rows so far cannot tell.
struct NeedsMoreRows {};

std::string_view typed(char delimiter) {
  if (delimiter == '\t') return "tab";
  if (delimiter == ',') return ",";
  return delimiter == ';' ? "';'" : "'|'";
}

[[noreturn]] void refuse_two_delimiters(std::size_t offset, char one, char other) {
  throw TextFault(
      offset, fmt::format("the delimiter is unclear; name it with -d {} or -d {}", typed(one), typed(other)));
}

/// A header, or a first row, under one delimiter.
struct Finding {
  TopRow row;
  TableDialect dialect;
  std::vector<std::string_view> rows_so_far;
};

class TableOpener {
 public:
  TableOpener(const FirstRows& first, const LineDialect& lines, std::optional<bool> quotes)
      : first_(first), fields_(first.input.fields), lines_(lines), quotes_(quotes) {}

  [[nodiscard]] Opening read() const {
    const auto is_name = [](const Field& field) { return std::holds_alternative<std::string>(field.column); };
    return std::ranges::any_of(fields_, is_name) ? by_name() : by_first_row();
  }

 private:
  [[nodiscard]] TopRows top_rows(std::optional<char> delimiter) const {
    return {first_, lines_, delimiter, quotes_};
  }

  [[nodiscard]] std::string candidates() const {
    return first_.input.delimiter ? std::string(1, *first_.input.delimiter) : std::string(usual_delimiters);
  }

  /// The first row with every name and at least so many cells, that has more filled than any above it.
  std::optional<Finding> find_header(char delimiter, std::size_t least_cells, bool& starved) const {
    TopRows rows = top_rows(delimiter);
    std::vector<std::string_view> so_far;
    std::size_t most_filled = 0;
    while (const std::optional<TopRow> row = rows.next()) {
      so_far.push_back(rows.splitter().text_of(*row));
      if (row->filled > most_filled && row->cells >= least_cells && row->fault == QuoteFault::none &&
          std::ranges::count(row->key_columns, SIZE_MAX) == 0) {
        return Finding{.row = *row, .dialect = rows.dialect(*row), .rows_so_far = so_far};
      }
      most_filled = std::max(most_filled, row->filled);
    }
    starved = starved || rows.starved();
    return std::nullopt;
  }

  [[nodiscard]] Opening by_name() const {
    std::optional<Finding> earliest;
    bool starved = false;
    for (const char delimiter : candidates()) {
      std::optional<Finding> found = find_header(delimiter, 1, starved);
      if (found && (!earliest || found->row.begin < earliest->row.begin)) earliest = std::move(found);
    }
    if (!earliest && starved) throw NeedsMoreRows{};
    if (!earliest && !top_rows(candidates().front()).next()) return {.bytes = first_.rows.text.size()};
    if (!earliest) refuse_missing_name();

    const Finding header = settle_rivals(*earliest);
    if (header.row.twice) {
      throw TextFault(
          header.row.begin,
          fmt::format("two columns are named '{}'; pick one by its number, with --header. The columns are {}",
                      name_of_field(*header.row.twice),
                      top_rows(header.dialect.delimiter).list_cells(header.row)));
    }
    return opening_of(header, true);
  }

  /// A row that has the name may be a title, or be divided otherwise. Rivals are sought as far as the next
  /// row and no further, as a pipe's writer may be waiting for the answer to that one.
  [[nodiscard]] Finding settle_rivals(Finding header) const {
    const char own = header.dialect.delimiter.value_or(0);
    if (first_.input.delimiter && header.row.cells > 1) return header;
    TopRows rows = top_rows(own);
    std::optional<TopRow> next;
    for (std::size_t left = header.rows_so_far.size() + 1; left > 0; --left) next = rows.next();
    if (rows.starved()) throw NeedsMoreRows{};

    for (const char delimiter : candidates()) {
      bool starved = false;
      const std::optional<Finding> rival = find_header(delimiter, 2, starved);
      if (!rival || rival->row.begin > (next ? next->begin : header.row.begin) ||
          (delimiter == own && header.row.cells > 1))
        continue;
      if (first_.input.delimiter) return *rival;
      if (header.row.cells > 1) refuse_two_delimiters(header.row.begin, own, delimiter);
      throw TextFault(
          header.row.begin,
          fmt::format("either this row or the next could be the header; if it is the next, add -d {}",
                      typed(delimiter)));
    }
    if (header.row.cells == 1 && !first_.input.delimiter)
      header.dialect = {.delimiter = std::nullopt,
                        .quoting = quotes_ == false ? Quoting::none : Quoting::full};
    return header;
  }

  [[nodiscard]] std::string name_of_field(std::size_t field) const {
    return printable(std::get<std::string>(fields_[field].column), shown_row_bytes);
  }

  [[noreturn]] void refuse_missing_name() const {
    TopRow likeliest;
    char its_delimiter = candidates().front();
    std::optional<TopRow> passed_over;
    for (const char delimiter : candidates()) {
      TopRows rows = top_rows(delimiter);
      while (const std::optional<TopRow> row = rows.next()) {
        if (!passed_over && std::ranges::count(row->key_columns, SIZE_MAX) == 0) passed_over = row;
        if (row->filled <= likeliest.filled && likeliest.cells > 0) continue;
        likeliest = *row;
        its_delimiter = delimiter;
      }
    }
    TopRows rows = top_rows(its_delimiter);
    if (likeliest.fault != QuoteFault::none)
      throw TextFault(likeliest.begin, rows.splitter().describe_fault(likeliest));
    const auto missing = std::ranges::find(likeliest.key_columns, SIZE_MAX);
    if (missing == likeliest.key_columns.end())
      throw TextFault(likeliest.begin, "the delimiter is unclear; name it with -d");
    const std::string name = name_of_field(static_cast<std::size_t>(missing - likeliest.key_columns.begin()));
    const std::string advice = passed_over
                                   ? fmt::format(
                                         "the row '{}' has it, but no more filled cells than one above it; "
                                         "if that is the header, remove the rows above",
                                         printable(rows.splitter().text_of(*passed_over), shown_row_bytes))
                                   : advice_for(name, likeliest, rows.splitter().text_of(likeliest));
    throw TextFault(
        likeliest.begin,
        fmt::format("no header in the first {} rows has a column '{}'. The columns seem to be {}; {}",
                    TopRows::most, name, rows.list_cells(likeliest), advice));
  }

  [[nodiscard]] std::string advice_for(std::string_view name, const TopRow& row,
                                       std::string_view text) const {
    if (!is_utf8(text) || text.find('\0') != std::string_view::npos)
      return "it is not UTF-8, so name its encoding with --encoding";
    if (name.find(',') != std::string::npos)
      return "for a key of several columns, give --field once for each";
    if (row.cells == 1)
      return "name the delimiter with -d, or use --left-field or --right-field if this input is a plain list";
    return lines_.comment().empty() ? "name one with --field, or give its number"
                                    : "a header that begins as --comment does is skipped";
  }

  /// The usual delimiters that the first row has outside quotes, where any of them may start a cell.
  [[nodiscard]] std::string delimiters_in_first_row() const {
    std::size_t at = 0;
    const std::string_view text = first_.rows.text;
    const kernels::EndBytes ends = lines_.line_ends(first_.rows.lone_cr);
    std::string seen;
    for (bool starts_cell = true; !is_one_of(text[at], ends); ++at) {
      if (text[at] == '"' && starts_cell && quotes_ != false) {
        const std::size_t close = text.find('"', at + 1);
        if (close == std::string_view::npos && !first_.complete) throw NeedsMoreRows{};
        if (close != std::string_view::npos) at = close;  // A doubled quote then opens again.
      } else if (usual_delimiters.find(text[at]) != std::string_view::npos) {
        if (seen.find(text[at]) == std::string::npos) seen += text[at];
        starts_cell = true;
      } else {
        starts_cell = starts_cell && text[at] == ' ';
      }
    }
    return seen;
  }

  [[nodiscard]] char delimiter_by_first_row() const {
    if (first_.input.delimiter) return *first_.input.delimiter;
    const std::string seen = delimiters_in_first_row();
    if (fields_.empty() && seen.size() != 1) return most_regular_delimiter();
    if (seen.size() > 1) refuse_two_delimiters(0, seen[0], seen[1]);
    if (seen.size() == 1) return seen.front();
    throw TextFault(
        0,
        "the first row has none of , ; TAB and |; name the delimiter with -d (-d space for blanks), or give "
        "this input no field if it is a plain list");
  }

  [[nodiscard]] Opening by_first_row() const {
    TopRows rows = top_rows(delimiter_by_first_row());
    const std::optional<TopRow> row = rows.next();
    if (rows.starved()) throw NeedsMoreRows{};
    if (!row) return {.bytes = first_.rows.text.size()};

    const std::string_view text = rows.splitter().text_of(*row);
    const std::string_view key = fields_.empty() && row->cells > 1 ? text : rows.splitter().text_of(row->key);
    const bool guessed = !first_.input.header && first_.type != KeyType::text && is_number_header(key);
    const bool is_header = first_.input.header || guessed;
    if (row->fault != QuoteFault::none && (is_header || !fields_.empty()))
      throw TextFault(row->begin, rows.splitter().describe_fault(*row));
    Opening opening =
        opening_of({.row = *row, .dialect = rows.dialect(*row), .rows_so_far = {text}}, is_header);
    opening.header_guessed = guessed;
    if (!is_header && first_.type != KeyType::text && wordy_bytes(key) > 0)
      opening.wordy_row_bytes = row->end;
    // A first row of one cell is a title if most rows have several.
    if (fields_.empty())
      opening.shape.row_cells = row->cells > 1 ? row->cells : usual_cells(rows.dialect(*row).delimiter).first;
    if (opening.shape.row_cells > 1) opening.shape.delimiter = rows.dialect(*row).delimiter;
    opening.shape.lacks_tab = fields_.empty() && text.find('\t') == std::string_view::npos;
    return opening;
  }

  /// The median number of cells in the top rows, and how many rows have it.
  [[nodiscard]] std::pair<std::size_t, std::ptrdiff_t> usual_cells(std::optional<char> delimiter) const {
    TopRows rows = top_rows(delimiter);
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
  [[nodiscard]] char most_regular_delimiter() const {
    std::pair<std::ptrdiff_t, char> best{0, ','};
    for (const char delimiter : std::string_view(";\t,|")) {
      const auto [cells, rows] = usual_cells(delimiter);
      if (cells > 1 && rows > best.first) best = {rows, delimiter};
    }
    return best.second;
  }

  [[nodiscard]] Opening opening_of(const Finding& found, bool is_header) const {
    const TopRow& row = found.row;
    if (row.end - row.begin > max_row_bytes) throw long_row_fault(row.begin);
    for (const std::size_t column : row.key_columns) {
      if (column < row.cells) continue;
      throw TextFault(row.begin,
                      fmt::format("the first row has no column {}, only {}; check -d and --field, which "
                                  "takes digits for a position even if a column has them for its name",
                                  column + 1, top_rows(found.dialect.delimiter).list_cells(row)));
    }
    TableLayout layout{.dialect = found.dialect, .key_columns = row.key_columns};
    if (!is_header) return {.table = layout};
    layout.columns = row.cells;
    return {.bytes = row.next, .head = found.rows_so_far, .table = layout};
  }

  const FirstRows& first_;
  const std::vector<Field>& fields_;
  const LineDialect& lines_;
  std::optional<bool> quotes_;
};

}  // namespace

std::optional<Opening> read_table_opening(const FirstRows& first, const LineDialect& lines,
                                          std::optional<bool> quotes) {
  try {
    return TableOpener(first, lines, quotes).read();
  } catch (const NeedsMoreRows&) {
    return std::nullopt;
  }
}

}  // namespace bitsieve
