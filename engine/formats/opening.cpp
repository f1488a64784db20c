#include "engine/formats/opening.hpp"

#include <algorithm>
#include <array>

#include "engine/structures/text_matching.hpp"

namespace bitsieve {
namespace {

/// The first that is neither blank nor a comment.
std::optional<std::string_view> first_record(const WholeRows& rows, RecordCutter& cutter,
                                             const LineDialect& lines) {
  for (cutter.start(rows); !cutter.done();) {
    const Records records = cutter.next();
    for (std::size_t i = 0; i < records.count; ++i) {
      if (!lines.is_blank(record_at(records, i))) return record_at(records, i);
    }
  }
  return std::nullopt;
}

}  // namespace

std::size_t filler_bytes(const WholeRows& rows, RecordCutter& cutter, const LineDialect& lines) {
  const std::optional<std::string_view> row = first_record(rows, cutter, lines);
  return row ? static_cast<std::size_t>(row->data() - rows.text.data()) : rows.text.size();
}

JoinedCells joined_cells_of(std::string_view key) {
  const auto cells = [](std::string_view text) {
    return 1 + static_cast<std::size_t>(std::ranges::count(text, '\t'));
  };
  // A quoted cell may hold TABs, and trimming may take those at the ends.
  return {.least = key.contains('"') ? 1 : cells(trimmed(key)), .most = cells(key)};
}

std::optional<Opening> read_line_opening(const FirstRows& first, RecordCutter& cutter,
                                         const LineDialect& lines) {
  const std::string_view row = first_record(first.rows, cutter, lines).value_or("");
  if (row.size() > max_row_bytes) throw long_row_fault(0);
  const bool guessed = !first.input.header && first.type != KeyType::text && is_number_header(row);
  if (!first.input.header && !guessed)
    return Opening{.wordy_row_bytes = wordy_bytes(row), .shape = {.joined = joined_cells_of(row)}};
  Opening opening{.bytes = row.size() + (first.rows.text.substr(row.size()).starts_with("\r\n") ? 2 : 1),
                  .head = {row},
                  .header_guessed = guessed};
  if (first.type != KeyType::text) return opening;
  WholeRows rest = first.rows;
  rest.text.remove_prefix(opening.bytes);
  if (const std::optional<std::string_view> key = first_record(rest, cutter, lines)) {
    opening.shape.joined = joined_cells_of(*key);
  } else if (!first.complete && !first.is_awaited) {
    return std::nullopt;
  }
  return opening;
}

bool is_missing_value(std::string_view key) {
  constexpr std::array marks{"\\n",  "null", "(null)", "nil", "none", "undefined", "na",
                             "<na>", "n/a",  "#n/a",   "nan", "nat",  "inf",       "infinity"};
  std::string name = plain_name(key);
  // A spreadsheet's errors, and what it shows in too narrow a column.
  if (name.starts_with('#') && (name.ends_with('!') || name.ends_with('?') || name.ends_with("##")))
    return true;
  if (!name.empty() && name.find_first_not_of('-') == std::string::npos) return true;
  if (name.starts_with('-') || name.starts_with('+')) name.erase(0, 1);
  return std::ranges::contains(marks, name);
}

bool is_number_header(std::string_view key) {
  const auto rules_out = [](unsigned char byte) {
    const bool is_binary = byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
    return is_binary || (byte >= '0' && byte <= '9');
  };
  return key.find_first_not_of(" \t") != std::string_view::npos && std::ranges::none_of(key, rules_out) &&
         !is_missing_value(key);
}

std::string plain_name(std::string_view name) {
  constexpr std::size_t longest = 4096;
  return folded(trimmed(name).substr(0, longest));
}

std::size_t wordy_bytes(std::string_view row) {
  return std::ranges::any_of(row, [](unsigned char byte) { return byte >= 'A'; }) ? row.size() : 0;
}

}  // namespace bitsieve
