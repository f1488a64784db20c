#include "engine/pipeline/head_printer.hpp"

#include <fmt/format.h>

#include "engine/formats/cell_splitter.hpp"
#include "engine/formats/rows.hpp"

namespace bitsieve {
namespace {

/// A header in a form that is the same for headers that name the same columns with the same delimiter.
std::string header_identity(const Opening& opening, const LineDialect& lines) {
  constexpr std::size_t longest = std::size_t{1} << 20;  // The memory cap has no room for copies of more.
  const std::string_view header = opening.head.back().substr(0, longest);
  if (!opening.table) return plain_name(header);
  const TableDialect& dialect = opening.table->dialect;
  const std::string line = std::string(header) + lines.line_end();
  CellSplitter splitter(lines);
  splitter.start({.text = line, .lone_cr = LoneCr::is_text}, dialect);
  std::string identity;
  Bytes spare;
  std::ignore = splitter.split(0, [&](std::size_t column, const Cell& cell) {
    if (column > 0) identity += {'\0', dialect.delimiter.value_or('\0'), dialect.spaced ? ' ' : '\0'};
    identity += plain_name(splitter.value_of(cell, spare));
    return true;
  });
  return identity;
}

}  // namespace

void HeadPrinter::take(const OpenedInput& input) {
  const Opening& opening = input.opening;
  const bool comes_first = !met_rows_;
  met_rows_ = met_rows_ || !input.empty;
  if (!opening.head.empty() && (!for_filter_ || (opening.table && outlet_.prints()))) check(input);
  if (!comes_first || !outlet_.prints()) return;
  // A spreadsheet needs it to read the result as UTF-8, but before a plain list it would only do harm.
  if (input.had_utf8_bom && (opening.table || !opening.head.empty())) unwritten_.append(utf8_bom);
  for (const std::string_view row : opening.head) append_row(row, dialect_, unwritten_);
  // Before a filter, a guessed header waits for a row to follow it. Alone it is more likely a mistyped key,
  // and would read as a hit.
  header_waits_ = for_filter_ && opening.header_guessed;
  if (!opening.head.empty() && !header_waits_) flush();
}

void HeadPrinter::check(const OpenedInput& input) {
  std::string identity = header_identity(input.opening, dialect_);
  const std::string shown = printable(input.opening.head.back(), 2 * shown_row_bytes);
  if (!first_header_) {
    first_header_.emplace(std::move(identity), fmt::format("'{}' in {}", shown, printable(input.name)));
  } else if (identity != first_header_->first) {
    throw BadInput(located(input.name, input.line - 1,
                           fmt::format("the header '{}' differs from {}, and the rows would be printed under "
                                       "that one; give the files the same columns and delimiter",
                                       shown, first_header_->second)));
  }
}

void HeadPrinter::flush() {
  if (!unwritten_.empty()) outlet_.write(view_of(unwritten_));
  unwritten_.clear(0);
}

}  // namespace bitsieve
