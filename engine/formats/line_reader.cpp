#include "engine/formats/line_reader.hpp"

#include "engine/structures/text_matching.hpp"

namespace bitsieve {
namespace {

/// Whether no record could be blank or begin with a BOM. An empty one begins with its line end.
bool all_ordinary(const Records& records) {
  bool doubtful = false;
  for (std::size_t i = 0; i < records.count; ++i) {
    const auto first = static_cast<unsigned char>(records.text[records.begins[i]]);
    doubtful |= first <= ' ' || first == static_cast<unsigned char>(utf8_bom.front());
  }
  return !doubtful;
}

}  // namespace

void LineReader::start(const WholeRows& rows, Bytes& key_text) {
  cutter_.start(rows);
  key_text_ = &key_text;
}

Rows LineReader::next(RowReport& report) {
  const Records records = cutter_.next();
  // Only the first can have begun before this piece.
  if (records.count > 0 && record_at(records, 0).size() > max_row_bytes)
    throw long_row_fault(records.begins[0]);
  Rows rows{.rows = records, .keys = records};
  if (rules_.type != KeyType::text) return rows;
  if (rules_.matching != TextMatching{} || lines_.has_record_end() ||
      !(lines_.raw() || all_ordinary(records)))
    rows = shape_keys(records);
  report.rows += rows.count();
  return rows;
}

Rows LineReader::shape_keys(const Records& records) {
  const bool folds = rules_.matching.ignore_case;
  list_.clear();
  for (std::size_t i = 0; i < records.count; ++i) {
    std::string_view key = record_at(records, i);
    if (!lines_.raw()) key = without_bom(key);
    if (rules_.matching.trim) key = trimmed_key(key, rules_.fields);
    if (lines_.is_blank(key)) continue;
    const std::size_t begin = folds ? key_text_->size() : static_cast<std::size_t>(key.data() - records.text);
    if (folds && !append_folded(key, max_row_bytes, *key_text_)) throw long_key_fault(records.begins[i]);
    list_.add(records.begins[i], records.ends[i], begin, folds ? key_text_->size() : begin + key.size());
  }
  return list_.rows(records.text, folds ? key_text_->data() : records.text, false);
}

}  // namespace bitsieve
