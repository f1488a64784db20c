// Rows with their keys, as every reader hands them on.
#pragma once

#include "bitsieve/key_type.hpp"
#include "engine/formats/record_cutter.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// What a job takes for a key.
struct KeyRules {
  KeyType type = KeyType::text;
  TextMatching matching{};
  /// A table's text keys must be UTF-8, as they will be compared with another input's.
  bool utf8_cells = false;
  /// The number of cells in the keys of those inputs that have fields, or 0.
  std::size_t fields = 0;
};

/// Slack follows both texts.
struct Rows {
  /// Without their line ends.
  Records rows;
  /// Text keys are in their final form. Numbers have yet to be parsed, and blank lines are left among them.
  Records keys;
  bool from_table = false;

  [[nodiscard]] std::size_t count() const { return rows.count; }
  [[nodiscard]] bool lacks_key(std::size_t i) const { return from_table && keys.begins[i] == keys.ends[i]; }
};

/// Where a reader lists the rows and keys of one piece.
class RowList {
 public:
  void clear() { count_ = 0; }
  void add(std::size_t row_begin, std::size_t row_end, std::size_t key_begin, std::size_t key_end) {
    row_begins_.data()[count_] = static_cast<std::uint32_t>(row_begin);
    row_ends_.data()[count_] = static_cast<std::uint32_t>(row_end);
    key_begins_.data()[count_] = static_cast<std::uint32_t>(key_begin);
    key_ends_.data()[count_++] = static_cast<std::uint32_t>(key_end);
  }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Rows rows(const char* row_text, const char* key_text, bool from_table) const {
    return {
        .rows = {.text = row_text, .begins = row_begins_.data(), .ends = row_ends_.data(), .count = count_},
        .keys = {.text = key_text, .begins = key_begins_.data(), .ends = key_ends_.data(), .count = count_},
        .from_table = from_table};
  }

 private:
  Buffer<std::uint32_t> row_begins_{RecordCutter::max_records};
  Buffer<std::uint32_t> row_ends_{RecordCutter::max_records};
  Buffer<std::uint32_t> key_begins_{RecordCutter::max_records};
  Buffer<std::uint32_t> key_ends_{RecordCutter::max_records};
  std::size_t count_ = 0;
};

/// Copies a row with its own line end, or the usual one if something else ended it. Slack follows both.
inline char* put_row(std::string_view row, const LineDialect& lines, char* out) {
  const std::size_t end_bytes = lines.line_end_bytes(row.data() + row.size());
  out = copy_with_slack({row.data(), row.size() + end_bytes}, out);
  if (end_bytes == 0) *out++ = lines.line_end();
  return out;
}

inline void append_row(std::string_view row, const LineDialect& lines, Bytes& out) {
  out.grow_to(put_row(row, lines, out.room(row.size() + 2)));
}

}  // namespace bitsieve
