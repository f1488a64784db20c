// The rules that find a table's header and delimiter from the names of its key columns.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "bitsieve/error.hpp"
#include "engine/formats/table_top.hpp"
#include "engine/structures/text_matching.hpp"

namespace bitsieve {
namespace {

constexpr std::string_view header_options = "--header, --left-header or --right-header";

std::string candidates(const TableTop& top) { return possible_delimiters(top.first.input); }

struct HeaderSearch {
  std::optional<LeadingRow> header{};
  /// Where the search stopped for want of more input, if it did.
  std::size_t starved_at = SIZE_MAX;
};

/// The first row with every name and at least so many cells, that has more filled than any above it.
HeaderSearch find_header(const TableTop& top, char delimiter, std::size_t least_cells) {
  TopRows rows = top.rows(delimiter);
  std::vector<std::string_view> so_far;
  std::size_t most_filled = 0;
  while (const std::optional<TopRow> row = rows.next()) {
    so_far.push_back(rows.splitter().text_of(*row));
    if (row->filled > most_filled && row->cells >= least_cells && row->fault == QuoteFault::none &&
        !std::ranges::contains(row->key_columns, SIZE_MAX)) {
      return {.header = LeadingRow{.row = *row, .dialect = rows.dialect(*row), .rows_so_far = so_far}};
    }
    most_filled = std::max(most_filled, row->filled);
  }
  return {.starved_at = rows.starved() ? rows.offset() : SIZE_MAX};
}

/// The row after the header. Throws NeedsMoreRows.
std::optional<TopRow> row_after(const TableTop& top, const LeadingRow& header) {
  TopRows rows = top.rows(header.dialect.delimiter);
  std::optional<TopRow> next;
  for (std::size_t left = header.rows_so_far.size() + 1; left > 0; --left) next = rows.next();
  if (rows.starved()) throw NeedsMoreRows{};
  return next;
}

/// A spreadsheet pads a title with empty cells, so the rows below it are never too wide for it.
bool is_padded_or_alone(const TopRow& row) { return row.cells == 1 || row.has_gap; }

/// Whether a later row is the likelier header. A name in a cell of data is common, so `first` must show some
/// sign of being a title.
bool outranks(const TopRow& later, const TopRow& first) {
  if (later.begin <= first.begin || std::ranges::contains(later.key_columns, SIZE_MAX)) return false;
  if (is_padded_or_alone(first) && later.filled > first.filled) return true;
  if (first.name_is_labelled) return !later.name_is_labelled && later.filled >= first.filled;
  return first.filled == 1 && later.filled > 1 && later.key_columns != first.key_columns;
}

/// A title may have the name too. An awaited pipe is read only as far as the next row.
void refuse_likely_title(const TableTop& top, const LeadingRow& header) {
  if (!is_padded_or_alone(header.row) && !header.row.name_is_labelled && header.row.filled > 1) return;
  std::ignore = row_after(top, header);  // Throws until that has come.
  for (const char delimiter :
       header.dialect.delimiter ? std::string(1, *header.dialect.delimiter) : candidates(top)) {
    TopRows rows = top.rows(delimiter);
    while (const std::optional<TopRow> row = rows.next()) {
      if (!outranks(*row, header.row)) continue;
      throw TextFault(header.row.begin,
                      fmt::format("either this row or '{}' below could be the header; if that one is, remove "
                                  "the rows above it, or else give {}, with {}",
                                  printable(rows.splitter().text_of(*row), shown_row_bytes),
                                  header.row.cells > 1 ? "the column's number" : "no field", header_options));
    }
    if (rows.starved() && !top.first.is_awaited) throw NeedsMoreRows{};
  }
}

/// A row that has the name may be a title, or be divided otherwise. Rivals are sought as far as the next
/// row and no further, as a pipe's writer may be waiting for the answer to that one.
LeadingRow settle_rivals(const TableTop& top, LeadingRow header) {
  const char own = header.dialect.delimiter.value_or(0);
  if (top.first.input.delimiter && header.row.cells > 1) return header;
  const std::optional<TopRow> next = row_after(top, header);
  const std::size_t furthest = next ? next->begin : header.row.begin;
  for (const char delimiter : candidates(top)) {
    const auto [rival, starved_at] = find_header(top, delimiter, 2);
    if (starved_at <= furthest) throw NeedsMoreRows{};
    if (!rival || rival->row.begin > furthest || (delimiter == own && header.row.cells > 1)) continue;
    if (top.first.input.delimiter) return *rival;
    if (header.row.cells > 1) refuse_two_delimiters(header.row.begin, own, delimiter);
    throw TextFault(
        header.row.begin,
        fmt::format("either this row or the next could be the header; if it is the next, add -d {}",
                    typed_delimiter(delimiter)));
  }
  if (header.row.cells == 1 && !top.first.input.delimiter)
    header.dialect = {.delimiter = std::nullopt,
                      .quoting = top.quotes == false ? Quoting::none : Quoting::full};
  return header;
}

std::string name_of_field(const TableTop& top, std::size_t field) {
  return printable(std::get<std::string>(top.fields()[field].column), shown_row_bytes);
}

std::string advice_for(const TableTop& top, std::string_view name, const TopRow& row, std::string_view text) {
  if (!is_utf8(text) || text.contains('\0')) return "it is not UTF-8, so name its encoding with --encoding";
  if (name.contains(',')) return "for a key of several columns, give --field once for each";
  if (row.cells == 1)
    return "name the delimiter with -d, or use --left-field or --right-field if this input is a plain list";
  return top.lines.comment().empty() ? "name one with --field, or give its number"
                                     : "a header that begins as --comment does is skipped";
}

[[noreturn]] void refuse_missing_name(const TableTop& top) {
  TopRow likeliest;
  char its_delimiter = candidates(top).front();
  std::optional<TopRow> passed_over;
  for (const char delimiter : candidates(top)) {
    TopRows rows = top.rows(delimiter);
    while (const std::optional<TopRow> row = rows.next()) {
      if (!passed_over && !std::ranges::contains(row->key_columns, SIZE_MAX)) passed_over = row;
      if (row->filled <= likeliest.filled && likeliest.cells > 0) continue;
      likeliest = *row;
      its_delimiter = delimiter;
    }
  }
  TopRows rows = top.rows(its_delimiter);
  if (likeliest.fault != QuoteFault::none)
    throw TextFault(likeliest.begin, rows.splitter().describe_fault(likeliest));
  const auto missing = std::ranges::find(likeliest.key_columns, SIZE_MAX);
  if (missing == likeliest.key_columns.end())
    throw TextFault(likeliest.begin, "the delimiter is unclear; name it with -d");
  const std::string name =
      name_of_field(top, static_cast<std::size_t>(missing - likeliest.key_columns.begin()));
  const std::string advice = passed_over
                                 ? fmt::format(
                                       "the row '{}' has it, but no more filled cells than one above it; "
                                       "if that is the header, remove the rows above",
                                       printable(rows.splitter().text_of(*passed_over), shown_row_bytes))
                                 : advice_for(top, name, likeliest, rows.splitter().text_of(likeliest));
  throw TextFault(
      likeliest.begin,
      fmt::format("no header in the first {} rows has a column '{}'. The columns seem to be {}; {}",
                  TopRows::most, name, rows.list_cells(likeliest), advice));
}

}  // namespace

Opening open_by_name(const TableTop& top) {
  std::optional<LeadingRow> earliest;
  std::size_t unseen = SIZE_MAX;
  for (const char delimiter : candidates(top)) {
    auto [found, starved_at] = find_header(top, delimiter, 1);
    unseen = std::min(unseen, starved_at);
    if (found && (!earliest || found->row.begin < earliest->row.begin)) earliest = std::move(found);
  }
  // Under another delimiter, a row whose quote is still open may turn out to be an earlier header.
  if (unseen != SIZE_MAX && (!earliest || unseen <= earliest->row.begin)) throw NeedsMoreRows{};
  if (!earliest && !top.rows(candidates(top).front()).next()) return {.bytes = top.first.rows.text.size()};
  if (!earliest) refuse_missing_name(top);

  const LeadingRow header = settle_rivals(top, *earliest);
  refuse_likely_title(top, header);
  if (header.row.twice) {
    throw TextFault(
        header.row.begin,
        fmt::format("two columns are named '{}'; pick one by its number, with {}. The columns are {}",
                    name_of_field(top, *header.row.twice), header_options,
                    top.rows(header.dialect.delimiter).list_cells(header.row)));
  }
  return top.opening_of(header, true);
}

}  // namespace bitsieve
