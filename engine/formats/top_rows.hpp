#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/formats/cell_splitter.hpp"
#include "engine/formats/opening.hpp"

namespace bitsieve {

Quoting quoting_for(std::optional<char> delimiter, std::optional<bool> quotes);

/// What one of a table's first rows looks like under some delimiter.
struct TopRow : SplitRow {
  std::size_t filled = 0;
  /// A cell after the first is empty. The first is so in many a header, above the rows' own names.
  bool has_gap = false;
  /// Its first filled cell ends in a colon, and is followed by a field's name as a label is by its value.
  bool name_is_labelled = false;
  /// A space follows each delimiter.
  bool spaced = false;
  /// For each field its column, from 0, or SIZE_MAX if it is a name that this row lacks.
  std::vector<std::size_t> key_columns{};
  /// A field whose name stands in it twice.
  std::optional<std::size_t> twice{};
  /// The cell of the first field.
  Cell key{};
};

/// Goes through a table's first rows under one delimiter, leaving out those whose cells are all empty.
class TopRows {
 public:
  static constexpr std::size_t most = 20;

  TopRows(const FirstRows& first, const LineDialect& lines, std::optional<char> delimiter,
          std::optional<bool> quotes);

  /// Nullopt after the last that can be seen.
  std::optional<TopRow> next();
  /// Whether more of the input would have shown more.
  [[nodiscard]] bool starved() const { return starved_; }
  /// Where the rows that it has not given begin.
  [[nodiscard]] std::size_t offset() const { return at_; }

  [[nodiscard]] TableDialect dialect(const TopRow& row) const;
  [[nodiscard]] const CellSplitter& splitter() const { return splitter_; }
  /// A row's cells for a message, as in "'id', 'name'".
  std::string list_cells(const TopRow& row);

 private:
  TopRow survey(bool spaced);
  /// Gives the column to each field of that name. False if there is none.
  bool match_name(TopRow& row, std::size_t column, const std::string& name) const;

  const FirstRows& first_;
  TableDialect dialect_;
  CellSplitter splitter_;
  std::vector<std::optional<std::string>> names_;
  Bytes spare_;
  std::uint32_t at_ = 0;
  std::size_t seen_ = 0;
  bool starved_ = false;
};

}  // namespace bitsieve
