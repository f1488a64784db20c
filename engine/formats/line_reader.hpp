#pragma once

#include "engine/formats/row_report.hpp"
#include "engine/formats/rows.hpp"

namespace bitsieve {

/// Finds the keys of plain lines, a piece at a time. For one thread at a time.
class LineReader {
 public:
  LineReader(const LineDialect& lines, const KeyRules& rules)
      : lines_(lines), rules_(rules), cutter_(lines) {}

  /// Keys that are not part of the text are appended to `key_text`.
  void start(const WholeRows& rows, Bytes& key_text);
  [[nodiscard]] bool done() const { return cutter_.done(); }
  /// Valid until the next call. Throws TextFault.
  Rows next(RowReport& report);
  /// The number of lines in the text, once done().
  [[nodiscard]] std::uint64_t lines() const { return cutter_.lines(); }

 private:
  Rows shape_keys(const Records& records);

  const LineDialect& lines_;
  KeyRules rules_;
  RecordCutter cutter_;
  RowList list_;
  Bytes* key_text_ = nullptr;
};

}  // namespace bitsieve
