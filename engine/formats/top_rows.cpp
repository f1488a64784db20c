#include "engine/formats/top_rows.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"

namespace bitsieve {
namespace {

void count_cell(TopRow& row, std::size_t column, const Cell& cell) {
  if (!cell.empty()) {
    ++row.filled;
  } else if (column > 0) {
    row.has_gap = true;
  }
}

}  // namespace

Quoting quoting_for(std::optional<char> delimiter, std::optional<bool> quotes) {
  if (delimiter == ' ' || quotes == false) return Quoting::none;
  return delimiter == '\t' && !quotes ? Quoting::within_line : Quoting::full;
}

TopRows::TopRows(const FirstRows& first, const LineDialect& lines, std::optional<char> delimiter,
                 std::optional<bool> quotes)
    : first_(first),
      dialect_{.delimiter = delimiter, .quoting = quoting_for(delimiter, quotes)},
      splitter_(lines) {
  splitter_.start(first.rows, dialect_);
  for (const Field& field : first.input.fields) {
    const auto* const name = std::get_if<std::string>(&field.column);
    names_.push_back(name != nullptr ? std::optional(plain_name(*name)) : std::nullopt);
  }
}

bool TopRows::match_name(TopRow& row, std::size_t column, const std::string& name) const {
  bool matched = false;
  for (std::size_t field = 0; field < names_.size(); ++field) {
    if (names_[field] != name) continue;
    if (std::exchange(row.key_columns[field], column) != SIZE_MAX) row.twice = field;
    matched = true;
  }
  return matched;
}

TopRow TopRows::survey(bool spaced) {
  TopRow row;
  for (const Field& field : first_.input.fields) {
    const auto* const number = std::get_if<std::uint64_t>(&field.column);
    row.key_columns.push_back(number != nullptr ? *number - 1 : SIZE_MAX);
  }
  const std::string_view text = splitter_.text();
  const bool by_name = std::ranges::contains(row.key_columns, SIZE_MAX);
  bool follows_label = false;
  row.spaced = spaced;
  splitter_.set_spaced(spaced);
  static_cast<SplitRow&>(row) = splitter_.split(at_, [&](std::size_t column, const Cell& cell) {
    count_cell(row, column, cell);
    const std::size_t quoted = cell.begin > 0 && text[cell.begin - 1] == '"' ? 1 : 0;
    if (column > 0 && (cell.begin == 0 || text[cell.begin - quoted - 1] != ' ')) row.spaced = false;
    const std::string name = by_name ? plain_name(splitter_.value_of(cell, spare_)) : "";
    if (match_name(row, column, name) && follows_label) row.name_is_labelled = true;
    follows_label = row.filled == 1 && name.ends_with(':');
    if (column == (names_.empty() ? 0 : row.key_columns.front())) row.key = cell;
    return true;
  });
  row.spaced = row.spaced && row.cells > 1;
  return row;
}

std::optional<TopRow> TopRows::next() {
  while (seen_ < most) {
    at_ = splitter_.row_start(at_);
    starved_ = !first_.complete;
    if (at_ == splitter_.text().size()) break;
    TopRow row = survey(dialect_.delimiter != ' ');
    // Whether the row is spaced cannot be told while a quote behind a space is open.
    const auto is_unfinished = [&] { return row.fault == QuoteFault::never_closed && !first_.complete; };
    if (!row.spaced && !is_unfinished()) row = survey(false);
    if (is_unfinished()) break;
    starved_ = false;
    at_ = row.next;
    if (row.filled == 0 && row.fault == QuoteFault::none) continue;
    ++seen_;
    return row;
  }
  return std::nullopt;
}

TableDialect TopRows::dialect(const TopRow& row) const {
  return {.delimiter = dialect_.delimiter, .quoting = dialect_.quoting, .spaced = row.spaced};
}

std::string TopRows::list_cells(const TopRow& row) {
  constexpr std::size_t most_listed = 40;
  constexpr std::size_t name_bytes = 40;
  std::string list;
  splitter_.set_spaced(row.spaced);
  const SplitRow split = splitter_.split(row.begin, [&](std::size_t column, const Cell& cell) {
    if (column < most_listed)
      list += fmt::format("{}'{}'", column > 0 ? ", " : "",
                          printable(splitter_.value_of(cell, spare_), name_bytes));
    return true;
  });
  return split.cells > most_listed ? fmt::format("{} and {} more", list, split.cells - most_listed) : list;
}

}  // namespace bitsieve
