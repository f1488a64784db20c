#include "engine/pipeline/sift/overflow.hpp"

#include "engine/formats/rows.hpp"

namespace bitsieve {

Overflow::Overflow(Workspace& workspace, const Stem& stem, const SiftRule& rule, const LineDialect* lines)
    : rule_(rule), lines_(lines), journal_(workspace, Tape::Medium::disk) {
  while (partitions_.size() < workspace.budget.partitions)
    by_number_.push_back(&partitions_.emplace_back(workspace, stem, rule.weighted_rows));
}

void Overflow::spill(SiftBatch& batch, std::span<const std::uint32_t> rows) {
  const bool noted = rule_.may_answer(batch.input);
  for (const std::uint32_t row : rows) {
    if (batch.fates[row] != Fate::absent) continue;
    batch.fates[row] = Fate::spilled;
    by_number_[partition_of(batch.hashes[row])]->add(batch.keys()[row], batch.input, batch.weight(row),
                                                     noted);
  }
}

void Overflow::take_notes(SiftBatch& batch) const {
  NoteWriter notes(batch.notes);
  for (std::size_t row = 0; row < batch.size(); ++row) {
    const bool spilled = batch.fates[row] == Fate::spilled;
    if (!spilled && !rule_.picks(batch.fates[row])) continue;
    notes.add({.whereabouts = spilled ? partition_of(batch.hashes[row]) : by_number_.size(),
               .index = batch.first_index + row});
    if (lines_ != nullptr) note_row_text(batch, row);
  }
}

// The size of what precedes the key, doubled, and odd if the key is left out; the size of the rest; then
// both.
void Overflow::note_row_text(SiftBatch& batch, std::size_t row) const {
  const std::string_view text = batch.row(row);
  const bool leaves_out_key = batch.key_text == batch.row_text && batch.fates[row] == Fate::spilled;
  const std::string_view key = leaves_out_key ? batch.key(row) : text.substr(0, 0);
  const std::string_view before =
      text.substr(0, leaves_out_key ? batch.key_begins[row] - batch.row_begins[row] : 0);
  const std::string_view after = text.substr(before.size() + key.size());
  const std::size_t end_bytes = std::max<std::size_t>(lines_->line_end_bytes(after.data() + after.size()), 1);
  char* const out =
      put_number((2 * before.size()) + (leaves_out_key ? 1 : 0), batch.notes.room(2 * max_number_bytes));
  batch.notes.grow_to(put_number(after.size() + end_bytes, out));
  batch.notes.append(before);
  append_row(after, *lines_, batch.notes);
}

std::deque<Partition>& Overflow::close() {
  journal_.close();
  for (Partition& partition : partitions_) partition.close_keys();
  return partitions_;
}

Overflow::Replay::Replay(const Overflow& overflow, FindingSink::Wants wants)
    : notes_(overflow.journal_), wants_(wants), has_row_text_(overflow.lines_ != nullptr) {
  for (const Partition& partition : overflow.partitions_) {
    results_.emplace_back(partition);
    if (wants.text) keys_.emplace_back(partition, TapeReader::Pass::last);
  }
}

void Overflow::Replay::step(Findings& findings) {
  const auto [partition, index] = notes_.next();
  const std::uint64_t lead = has_row_text_ ? notes_.number() : 0;
  const std::size_t before = lead / 2;
  const std::size_t after = has_row_text_ ? notes_.number() : 0;
  const std::uint64_t weight = partition < results_.size() ? results_[partition].next() : 1;
  if (weight == 0) {
    notes_.skip(before + after);
    return;
  }
  if (before > 0) notes_.copy(before, findings.text);
  if (has_row_text_ ? lead % 2 != 0 : wants_.text)
    keys_[partition].append_key(results_[partition].index(), findings.text);
  if (after > 0) notes_.copy(after, findings.text);
  findings.add(wants_.items, index, weight);
}

}  // namespace bitsieve
