#pragma once

#include <vector>

#include "engine/formats/cell_splitter.hpp"
#include "engine/formats/row_report.hpp"
#include "engine/formats/rows.hpp"

namespace bitsieve {

/// Checks a table's rows and finds their keys, a piece at a time. For one thread at a time.
class TableReader {
 public:
  TableReader(const LineDialect& lines, const KeyRules& rules)
      : lines_(lines), rules_(rules), splitter_(lines) {}

  /// Text keys are appended to `key_text`.
  void start(const WholeRows& rows, const TableLayout& layout, Bytes& key_text);
  [[nodiscard]] bool done() const { return at_ == splitter_.text().size(); }
  /// Valid until the next call. Throws TextFault, but only once the rows before it have been given.
  Rows next(RowReport& report);
  [[nodiscard]] std::uint64_t lines() const { return lines_.count_lines(splitter_.text(), lone_cr_); }

 private:
  /// Takes rows by the kernel. Returns false if the rest of the piece must be taken a row at a time.
  bool take_regular_rows(std::uint32_t piece_end, RowReport& report);
  /// The stops around the cells of a row that the kernel has found.
  using Borders = std::span<const std::uint32_t>;
  [[nodiscard]] Borders borders_of(std::size_t row) const;
  /// It is not too wide, and cannot begin with a BOM.
  [[nodiscard]] bool is_ordinary(Borders borders) const;
  /// Takes such rows for as long as their keys only need copying, and says where it stopped.
  std::size_t copy_keys(std::size_t from, std::size_t end, RowReport& report);
  void take_regular_row(Borders borders, RowReport& report);
  /// Returns false if the row is fatal and must wait for the next piece.
  bool split_and_take(RowReport& report);
  /// Nothing after such a row can be trusted to begin where it seems to.
  [[nodiscard]] bool is_fatal(const SplitRow& row) const;
  /// `filled_columns` is one past the last column with text.
  void take(const SplitRow& row, std::size_t filled_columns, RowReport& report);
  void take_key(const SplitRow& row, RowReport& report);
  [[nodiscard]] const Cell& key_cell(std::size_t field) const {
    return cells_[layout_->key_columns.empty() ? 0 : layout_->key_columns[field]];
  }
  void append_value(const SplitRow& row, std::size_t field);
  void append_other_values(const SplitRow& row);
  void append_quoted_where_needed(const SplitRow& row);

  const LineDialect& lines_;
  KeyRules rules_;
  CellSplitter splitter_;
  RowList list_;
  const TableLayout* layout_ = nullptr;
  /// A list that is compared with another input's cells, which a row of several could never equal.
  bool needs_one_cell_ = false;
  LoneCr lone_cr_ = LoneCr::undecided;
  Bytes* key_text_ = nullptr;
  // Of the key being made.
  std::size_t key_begin_ = 0;
  bool all_ascii_ = true;

  Bytes spare_;
  /// A row's cells up to the last key column, and one place that all later ones share.
  std::vector<Cell> cells_;
  std::uint32_t at_ = 0;
  /// Where the input's own bytes end.
  std::uint32_t own_end_ = 0;
  Buffer<std::uint32_t> stops_{1 + kernels::max_table_piece + kernels::slack};
  Buffer<std::uint32_t> last_stops_{kernels::max_table_piece + kernels::slack};
};

}  // namespace bitsieve
