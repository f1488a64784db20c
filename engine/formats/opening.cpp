#include "engine/formats/opening.hpp"

#include <algorithm>
#include <array>

#include "engine/structures/text_matching.hpp"

namespace bitsieve {

std::size_t filler_bytes(const WholeRows& rows, RecordCutter& cutter, const LineDialect& lines) {
  for (cutter.start(rows); !cutter.done();) {
    const Records records = cutter.next();
    for (std::size_t i = 0; i < records.count; ++i) {
      if (!lines.is_blank(record_at(records, i))) return records.begins[i];
    }
  }
  return rows.text.size();
}

Opening read_line_opening(const FirstRows& first, RecordCutter& cutter) {
  cutter.start(first.rows);
  Records records = cutter.next();
  while (records.count == 0) records = cutter.next();
  const std::string_view row = record_at(records, 0);
  if (row.size() > max_row_bytes) throw long_row_fault(0);
  const bool guessed = !first.input.header && first.type != KeyType::text && is_number_header(row);
  if (!first.input.header && !guessed)
    return {.wordy_row_bytes = wordy_bytes(row),
            .shape = {.lacks_tab = row.find('\t') == std::string_view::npos}};
  return {.bytes = row.size() + (first.rows.text.substr(row.size()).starts_with("\r\n") ? 2 : 1),
          .head = {row},
          .header_guessed = guessed};
}

bool is_number_header(std::string_view key) {
  constexpr std::array missing_values{"-",   "\\n",  "null", "(null)", "na", "<na>",
                                      "n/a", "#n/a", "nan",  "none",   "inf"};
  const std::string name = plain_name(key);
  const bool is_spreadsheet_error = name.starts_with('#') && (name.ends_with('!') || name.ends_with('?'));
  const auto rules_out = [](unsigned char byte) {
    const bool is_binary = byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
    return is_binary || (byte >= '0' && byte <= '9');
  };
  return key.find_first_not_of(" \t") != std::string_view::npos && std::ranges::none_of(key, rules_out) &&
         std::ranges::count(missing_values, name) == 0 && !is_spreadsheet_error;
}

std::string plain_name(std::string_view name) {
  constexpr std::size_t longest = 4096;
  return folded(trimmed(name).substr(0, longest));
}

std::size_t wordy_bytes(std::string_view row) {
  return std::ranges::any_of(row, [](unsigned char byte) { return byte >= 'A'; }) ? row.size() : 0;
}

}  // namespace bitsieve
