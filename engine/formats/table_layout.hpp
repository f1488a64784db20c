#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace bitsieve {

enum class Quoting : std::uint8_t {
  none,
  /// For TAB files, which rarely quote: a quote that is closed before more text is plain text.
  within_line,
  /// As in RFC 4180.
  full,
};

/// How a table's rows divide into cells.
struct TableDialect {
  /// Nullopt for a single column. A space stands for runs of blanks.
  std::optional<char> delimiter;
  Quoting quoting = Quoting::full;
  /// Spaces after a delimiter belong to it.
  bool spaced = false;
};

/// What an input's first rows say about the rest.
struct TableLayout {
  TableDialect dialect;
  /// From 0. With none, the key is a row's only cell, or else its text.
  std::vector<std::size_t> key_columns{};
  /// The header's columns, past which no row may have text.
  std::size_t columns = SIZE_MAX;
  /// It has no key columns, and begins with rows of one cell.
  bool is_list = false;
};

}  // namespace bitsieve
