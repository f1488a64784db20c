#include "engine/formats/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bitsieve/error.hpp"

#include "engine/structures/text_matching.hpp"

namespace bitsieve {

void TableReader::start(const WholeRows& rows, const TableLayout& layout, Bytes& key_text) {
  splitter_.start(rows, layout.dialect);
  layout_ = &layout;
  lone_cr_ = rows.lone_cr;
  key_text_ = &key_text;
  key_text.room(0);
  cells_.resize((layout.key_columns.empty() ? 0 : std::ranges::max(layout.key_columns)) + 2);
  at_ = splitter_.row_start(0);
}

Rows TableReader::next(RowReport& report) {
  const std::size_t piece_end =
      std::min<std::size_t>(at_ + RecordCutter::piece_bytes, splitter_.text().size());
  Cell* const cells = cells_.data();
  const std::size_t shared_place = cells_.size() - 1;
  const bool checks_width = layout_->columns != SIZE_MAX;
  list_.clear();
  while (at_ < piece_end) {
    std::size_t filled_columns = 0;
    const SplitRow row = splitter_.split(at_, [&](std::size_t column, const Cell& cell) {
      cells[std::min(column, shared_place)] = cell;
      filled_columns = cell.empty() ? filled_columns : column + 1;
      return checks_width || column < shared_place || filled_columns == 0;
    });
    if (is_fatal(row)) {
      if (list_.count() > 0) break;
      if (row.fault == QuoteFault::none) throw long_row_fault(row.begin);
      throw TextFault(row.begin, splitter_.describe_fault(row));
    }
    take(row, filled_columns, report);
    at_ = splitter_.row_start(row.next);
  }
  spare_.clear(RecordCutter::piece_bytes);
  const char* const text = splitter_.text().data();
  return list_.rows(text, rules_.type == KeyType::text ? key_text_->data() : text, true);
}

bool TableReader::is_fatal(const SplitRow& row) const {
  if (row.end - row.begin > max_row_bytes) return true;
  if (row.fault == QuoteFault::none) return false;
  return row.fault == QuoteFault::never_closed || lines_.count_lines(splitter_.text_of(row), lone_cr_) > 0;
}

Cell TableReader::key_cell(const SplitRow& row, std::size_t field) const {
  if (layout_->key_columns.empty())
    return row.cells == 1 ? cells_[0] : Cell{.begin = splitter_.past_bom(row.begin), .end = row.end};
  const std::size_t column = layout_->key_columns[field];
  return column < row.cells ? cells_[column] : Cell{};
}

void TableReader::take(const SplitRow& row, std::size_t filled_columns, RowReport& report) {
  const auto refuse = [&](const auto& describe) {
    ++report.rows;
    if (report.add_invalid(row.begin)) report.fault = describe();
  };
  if (row.fault != QuoteFault::none) {
    refuse([&] { return splitter_.describe_fault(row); });
  } else if (filled_columns > layout_->columns) {
    refuse([&] {
      return fmt::format(
          "the row '{}' has text in column {}, and the header has only {}; quote a cell that holds the "
          "delimiter",
          printable(splitter_.text_of(row), shown_row_bytes), filled_columns, layout_->columns);
    });
  } else if (filled_columns > 0 && rules_.type != KeyType::text) {
    Cell cell = key_cell(row, 0);
    if (lines_.is_blank(splitter_.text_of(cell))) {
      cell = {.begin = row.begin, .end = row.begin};
      ++report.rows;  // The parser counts the others.
      ++report.without_key;
    }
    list_.add(row.begin, row.end, cell.begin, cell.end);
  } else if (filled_columns > 0) {
    const std::size_t begin = key_text_->size();
    append_joined(row);
    const std::string_view key = view_of(*key_text_).substr(begin);
    if (rules_.utf8_cells && !is_short_ascii_with_slack(key) && !is_utf8(key)) {
      refuse([&] {
        return fmt::format(
            "the key '{}' is not UTF-8, so it may not match the same text in another input; name the file's "
            "encoding, as in --encoding cp1252, --left-encoding or --right-encoding",
            printable(key, shown_row_bytes));
      });
      return;
    }
    ++report.rows;
    report.without_key += key.empty() ? 1U : 0U;
    list_.add(row.begin, row.end, begin, key_text_->size());
  }
}

void TableReader::append_value(const SplitRow& row, std::size_t field) {
  std::string_view value = splitter_.value_of(key_cell(row, field), spare_);
  if (rules_.matching.trim) value = trimmed(value);
  const std::size_t room = max_row_bytes - std::min(max_row_bytes, key_text_->size() - key_begin_);
  if (value.size() > room || (rules_.matching.ignore_case && !append_folded(value, room, *key_text_)))
    throw long_key_fault(row.begin);
  if (!rules_.matching.ignore_case) key_text_->grow_to(copy_with_slack(value, key_text_->room(value.size())));
}

void TableReader::append_joined(const SplitRow& row) {
  const std::size_t begin = key_begin_ = key_text_->size();
  append_value(row, 0);
  const std::size_t fields = layout_->key_columns.size();
  if (fields <= 1) return;
  for (std::size_t field = 1; field < fields; ++field) {
    key_text_->push_back('\t');
    append_value(row, field);
  }
  const std::string_view key = view_of(*key_text_).substr(begin);
  const bool cells_hold_tabs = static_cast<std::size_t>(std::ranges::count(key, '\t')) >= fields;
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
    if (!value.starts_with('"') && value.find('\t') == std::string_view::npos) continue;
    spare_.clear();
    spare_.append(value);
    key_text_->resize(begin);
    append_quoted(view_of(spare_), *key_text_);
  }
}

}  // namespace bitsieve
