#include "engine/formats/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bitsieve/error.hpp"
#include "engine/structures/text_matching.hpp"
#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

template <class Describe>
[[gnu::noinline]] void refuse(const SplitRow& row, RowReport& report, const Describe& describe) {
  ++report.rows;
  if (report.add_invalid(row.begin)) report.fault = describe();
}

}  // namespace

void TableReader::start(const WholeRows& rows, const TableLayout& layout, Bytes& key_text) {
  splitter_.start(rows, layout.dialect);
  layout_ = &layout;
  needs_one_cell_ = layout.is_list && rules_.fields == 1;
  lone_cr_ = rows.lone_cr;
  key_text_ = &key_text;
  key_text.room(0);
  cells_.resize((layout.key_columns.empty() ? 0 : std::ranges::max(layout.key_columns)) + 2);
  at_ = splitter_.row_start(0);
  own_end_ = static_cast<std::uint32_t>(rows.text.size()) - (rows.end_supplied ? 1 : 0);
}

Rows TableReader::next(RowReport& report) {
  static_assert(RecordCutter::piece_bytes <= kernels::max_table_piece);
  const std::uint32_t piece_end = std::min(at_ + RecordCutter::piece_bytes, own_end_);
  list_.clear();
  if (!take_regular_rows(piece_end, report)) {
    while (split_and_take(report) && at_ < piece_end) {
    }
  }
  spare_.clear(RecordCutter::piece_bytes);
  const char* const text = splitter_.text().data();
  return list_.rows(text, rules_.type == KeyType::text ? key_text_->data() : text, true);
}

bool TableReader::take_regular_rows(std::uint32_t piece_end, RowReport& report) {
  const std::optional<kernels::CellRules> rules = splitter_.regular_rules();
  if (!rules || layout_->key_columns.empty()) return false;
  const char* const text = splitter_.text().data();
  // Each cell lies between two stops, the first one too.
  std::uint32_t* const stops = stops_.data();
  stops[0] = at_ - 1;
  const kernels::FoundRows found =
      active_kernels().text.find_cells(text, at_, piece_end, *rules, stops + 1, last_stops_.data());
  const bool copies_one_cell =
      rules_.type == KeyType::text && rules_.matching == TextMatching{} && layout_->key_columns.size() == 1;
  for (std::size_t row = 0; row < found.count; ++row) {
    if (copies_one_cell) row = copy_keys(row, found.count, report);
    if (row < found.count) take_regular_row(borders_of(row), report);
  }
  return found.count > 0 && (!found.met_stray_quote || at_ >= piece_end);
}

inline TableReader::Borders TableReader::borders_of(std::size_t row) const {
  const std::uint32_t* const found = stops_.data() + 1;
  const std::uint32_t* const before = row == 0 ? stops_.data() : found + last_stops_.data()[row - 1];
  return {before, found + last_stops_.data()[row] + 1};
}

inline bool TableReader::is_ordinary(Borders borders) const {
  return borders.size() - 1 <= layout_->columns && splitter_.text()[borders.front() + 1] != utf8_bom.front();
}

std::size_t TableReader::copy_keys(std::size_t from, std::size_t end, RowReport& report) {
  const std::size_t column = layout_->key_columns.front();
  const bool needs_ascii = rules_.utf8_cells;
  char* out = key_text_->room(RecordCutter::piece_bytes);  // The rows lie within a piece.
  const char* const keys = key_text_->data();
  std::uint32_t at = at_;
  std::size_t row = from;
  for (; row < end; ++row) {
    const Borders borders = borders_of(row);
    const std::size_t cells = borders.size() - 1;
    if (borders.front() + 1 != at || column >= cells || !is_ordinary(borders)) break;
    Cell cell;
    splitter_.read_regular(borders[column] + 1, borders[column + 1], cell);
    const std::string_view key = splitter_.text_of(cell);
    if (key.empty() || cell.escaped || (needs_ascii && !is_short_ascii_with_slack(key))) break;
    const SplitRow split = splitter_.regular_row(at, borders.back(), cells);
    const auto key_begin = static_cast<std::size_t>(out - keys);
    out = copy_with_slack(key, out);
    list_.add(split.begin, split.end, key_begin, key_begin + key.size());
    at = splitter_.row_start(split.next);
  }
  key_text_->grow_to(out);
  at_ = at;
  report.rows += row - from;
  return row;
}

void TableReader::take_regular_row(Borders borders, RowReport& report) {
  if (borders.front() + 1 != at_) return;  // A blank line.
  const std::size_t cells = borders.size() - 1;
  bool has_key = false;
  for (const std::size_t column : layout_->key_columns) {
    if (column < cells) {
      splitter_.read_regular(borders[column] + 1, borders[column + 1], cells_[column]);
    } else {
      cells_[column] = {};
    }
    has_key = has_key || !cells_[column].empty();
  }
  // Such a row may be empty, too wide or begin with a BOM. With regular quotes it cannot be fatal.
  if (!has_key || !is_ordinary(borders)) {
    split_and_take(report);
    return;
  }
  const SplitRow row = splitter_.regular_row(at_, borders.back(), cells);
  take_key(row, report);
  at_ = splitter_.row_start(row.next);
}

bool TableReader::split_and_take(RowReport& report) {
  Cell* const cells = cells_.data();
  const std::size_t shared_place = cells_.size() - 1;
  const bool checks_width = layout_->columns != SIZE_MAX || needs_one_cell_;
  std::size_t filled_columns = 0;
  const SplitRow row = splitter_.split(at_, [&](std::size_t column, const Cell& cell) {
    cells[std::min(column, shared_place)] = cell;
    filled_columns = cell.empty() ? filled_columns : column + 1;
    return checks_width || column < shared_place || filled_columns == 0;
  });
  if (is_fatal(row)) {
    if (list_.count() > 0) return false;
    if (row.fault == QuoteFault::none) throw long_row_fault(row.begin);
    throw TextFault(row.begin, splitter_.describe_fault(row));
  }
  for (const std::size_t column : layout_->key_columns) {
    if (column >= row.cells) cells[column] = {};
  }
  if (layout_->key_columns.empty() && row.cells > 1 && !needs_one_cell_)
    cells[0] = {.begin = splitter_.past_bom(row.begin), .end = row.end};
  take(row, filled_columns, report);
  at_ = splitter_.row_start(row.next);
  return true;
}

bool TableReader::is_fatal(const SplitRow& row) const {
  if (row.end - row.begin > max_row_bytes) return true;
  if (row.fault == QuoteFault::none) return false;
  return row.fault == QuoteFault::never_closed || lines_.count_lines(splitter_.text_of(row), lone_cr_) > 0;
}

void TableReader::take(const SplitRow& row, std::size_t filled_columns, RowReport& report) {
  if (row.fault != QuoteFault::none) {
    refuse(row, report, [&] { return splitter_.describe_fault(row); });
  } else if (needs_one_cell_ && filled_columns > 1) {
    refuse(row, report, [&] {
      return fmt::format(
          "the row '{}' has text in column {}, and the file begins with one column; name the key's column "
          "with "
          "--left-field or --right-field, or quote a key that holds the delimiter",
          printable(splitter_.text_of(row), shown_row_bytes), filled_columns);
    });
  } else if (filled_columns > layout_->columns) {
    refuse(row, report, [&] {
      return fmt::format(
          "the row '{}' has text in column {}, and the header has only {}; quote a cell that holds the "
          "delimiter",
          printable(splitter_.text_of(row), shown_row_bytes), filled_columns, layout_->columns);
    });
  } else if (filled_columns > 0) {
    take_key(row, report);
  }
}

inline void TableReader::take_key(const SplitRow& row, RowReport& report) {
  if (rules_.type != KeyType::text) {
    Cell cell = key_cell(0);
    if (lines_.is_blank(splitter_.text_of(cell))) {
      cell = {.begin = row.begin, .end = row.begin};
      ++report.rows;  // The parser counts the others.
      ++report.without_key;
    }
    list_.add(row.begin, row.end, cell.begin, cell.end);
    return;
  }
  key_begin_ = key_text_->size();
  all_ascii_ = true;
  append_value(row, 0);
  if (layout_->key_columns.size() > 1) append_other_values(row);
  const std::string_view key(key_text_->data() + key_begin_, key_text_->size() - key_begin_);
  if (!all_ascii_ && !is_utf8(key)) {
    refuse(row, report, [&] {
      return fmt::format(
          "the key '{}' is not UTF-8, so it may not match the same text in another input; name this file's "
          "encoding, such as cp1252, with --left-encoding if it is the first input, else --right-encoding, "
          "or "
          "with --encoding if all inputs have it",
          printable(key, shown_row_bytes));
    });
    return;
  }
  ++report.rows;
  report.without_key += key.empty() ? 1U : 0U;
  list_.add(row.begin, row.end, key_begin_, key_text_->size());
}

[[gnu::always_inline]] inline void TableReader::append_value(const SplitRow& row, std::size_t field) {
  std::string_view value = splitter_.value_of(key_cell(field), spare_);
  if (rules_.matching.trim) value = trimmed(value);
  if (rules_.utf8_cells) all_ascii_ = all_ascii_ && is_short_ascii_with_slack(value);
  const std::size_t room = max_row_bytes - std::min(max_row_bytes, key_text_->size() - key_begin_);
  if (value.size() > room || (rules_.matching.ignore_case && !append_folded(value, room, *key_text_)))
    throw long_key_fault(row.begin);
  if (!rules_.matching.ignore_case) key_text_->grow_to(copy_with_slack(value, key_text_->room(value.size())));
}

void TableReader::append_other_values(const SplitRow& row) {
  const std::size_t begin = key_begin_;
  const std::size_t fields = layout_->key_columns.size();
  for (std::size_t field = 1; field < fields; ++field) {
    key_text_->push_back('\t');
    append_value(row, field);
  }
  const std::string_view key = view_of(*key_text_).substr(begin);
  const bool cells_hold_tabs = std::cmp_greater_equal(std::ranges::count(key, '\t'), fields);
  if (cells_hold_tabs || key.size() < fields) key_text_->resize(begin);
  if (cells_hold_tabs) append_quoted_where_needed(row);
}

// Such a key has more TABs than any plain one, and its quotes tell them apart, so different cells never make
// the same key.
void TableReader::append_quoted_where_needed(const SplitRow& row) {
  for (std::size_t field = 0; field < layout_->key_columns.size(); ++field) {
    if (field > 0) key_text_->push_back('\t');
    const std::size_t begin = key_text_->size();
    append_value(row, field);
    const std::string_view value = view_of(*key_text_).substr(begin);
    if (!value.starts_with('"') && !value.contains('\t')) continue;
    spare_.clear();
    spare_.append(value);
    key_text_->resize(begin);
    append_quoted(view_of(spare_), *key_text_);
  }
}

}  // namespace bitsieve
