#include "engine/pipeline/scanner.hpp"

#include <fmt/format.h>

#include <ranges>

#include "engine/formats/line_range.hpp"

namespace bitsieve {

Scanner::Scanner(Workspace& workspace, const LineDialect& dialect, const Options& options,
                 const KeyRules& rules, RowConsumer& consumer)
    : workspace_(workspace),
      dialect_(dialect),
      options_(options),
      consumer_(consumer),
      blocks_(workspace.budget.block_slots()),
      framer_(dialect),
      opener_(workspace, dialect, options, rules.type),
      line_readers_(workspace.budget.threads, [&dialect, rules] { return LineReader(dialect, rules); }),
      table_readers_(workspace.budget.threads, [&dialect, rules] { return TableReader(dialect, rules); }) {}

InputStats Scanner::scan(const Input& input, std::size_t index, const InputShare& share) {
  input_ = opener_.open(input, framer_, consumer_.answers_at_once(index));
  stats_ = {.name = input.name};
  if (!input_.opening.head.empty()) stats_.header = printable(input_.opening.head.back(), shown_row_bytes);
  consumer_.begin_input(index, input_);
  framer_.drop(input_.opening.bytes);
  started_ = ended_ = framing_failed_ = false;
  line_ = input_.line;
  lines_passed_ = [] { return 0; };
  if (share.begin > 0 || share.end < UINT64_MAX) jump_to(input, share);

  std::vector stages{Stage::parallel([&](std::size_t slot) { read(blocks_[slot]); }),
                     Stage::in_order([&](std::size_t slot) { frame(blocks_[slot]); }),
                     Stage::parallel([&](std::size_t slot) { cut(slot); }),
                     Stage::in_order([&](std::size_t slot) { account(blocks_[slot]); })};
  stages.append_range(consumer_.later_stages() | std::views::as_rvalue);
  stages.push_back(Stage::parallel([&](std::size_t slot) { release(blocks_[slot]); }));
  run_pipeline(
      blocks_.size(), [&](std::size_t slot) { return start(blocks_[slot]); }, stages,
      {.wanted = [&] { return consumer_.wants_pause(); }, .work = [&] { consumer_.while_paused(); }});
  input_ = {};

  return std::move(stats_);
}

void Scanner::jump_to(const Input& input, const InputShare& share) {
  if (!input_.divisible) throw BadArgument(printable(input.name) + " cannot be read in parts");
  const std::uint64_t begin = std::max(input_.rows_offset, next_line_start(input, share.begin, dialect_));
  const std::uint64_t end = next_line_start(input, share.end, dialect_);
  input_.bytes = open_range(input, begin, std::max(begin, end));
  framer_.jump();
  if (begin == input_.rows_offset) return;
  input_.opening.wordy_row_bytes = 0;
  line_ = 1;
  lines_passed_ = [this, &input, begin] { return count_lines_before(input, begin, dialect_); };
}

bool Scanner::start(Block& block) {
  if (ended_) return false;
  // As much room again before the bytes, for the row that they complete.
  const std::size_t size = workspace_.budget.block_bytes;
  char* const buffer = block.buffer.room_for(RowFramer::margin + (2 * size) + text_slack);
  block.bytes = {buffer + RowFramer::margin + size, size};
  block.fault_within = block.fault_after = nullptr;
  // The first block has no bytes of its own, so that the rows already read need not wait for a pipe.
  const bool first = !std::exchange(started_, true);
  block.reserved_at = first ? std::nullopt : input_.bytes->reserve(size);
  std::optional<std::size_t> count = block.reserved_at ? size : 0;
  try {
    if (!first && input_.fault) std::rethrow_exception(input_.fault);
    if (!first && !block.reserved_at) count = input_.bytes->read(block.bytes);
  } catch (...) {
    block.fault_after = std::current_exception();  // A fault in an earlier block goes first.
  }
  block.bytes = block.bytes.first(count.value_or(0));
  block.last = !count;
  ended_ = block.last || block.fault_after;
  block.bytes_consumed = input_.bytes->bytes_consumed();
  return true;
}

void Scanner::read(Block& block) const {
  if (block.reserved_at) input_.bytes->read_reserved(*block.reserved_at, block.bytes);
}

void Scanner::frame(Block& block) {
  block.rows = {};
  if (framing_failed_) return;
  if (block.last) framer_.end_input();
  block.rows = framer_.frame(block.bytes, workspace_.budget.block_bytes, block.long_rows);
  try {
    framer_.check_length();
  } catch (const TextFault&) {
    block.fault_after = std::current_exception();
    framing_failed_ = true;
  }
}

void Scanner::cut(std::size_t slot) {
  Block& block = blocks_[slot];
  block.report = {};
  block.lines = 0;
  const auto drain = [&](auto& reader) {
    while (!reader.done()) consumer_.take(slot, reader.next(block.report), block.report);
    block.lines = reader.lines();
  };
  try {
    if (const std::optional<TableLayout>& table = input_.opening.table; table && !block.rows.text.empty()) {
      table_readers_.local().start(block.rows, *table, block.key_text);
      drain(table_readers_.local());
    } else if (!block.rows.text.empty()) {
      line_readers_.local().start(block.rows, block.key_text);
      drain(line_readers_.local());
    }
  } catch (const TextFault&) {
    block.fault_within = std::current_exception();
  }
  consumer_.end_block(slot);
}

void Scanner::account(Block& block) {
  const RowReport& report = block.report;
  if (report.invalid > 0 && stats_.skipped == 0) {
    const std::string_view before = block.rows.text.substr(0, report.fault_offset);
    if (!options_.skip_invalid) line_ += lines_passed_();
    stats_.first_skipped =
        located(stats_.name, line_ + dialect_.count_lines(before, block.rows.lone_cr), report.fault);
    if (!options_.skip_invalid) {
      const bool maybe_header = stats_.rows == 0 && before.size() < input_.opening.wordy_row_bytes;
      throw BadInput(fmt::format("{}; {}to leave out such rows, add --skip-invalid", stats_.first_skipped,
                                 maybe_header ? "if it is a header, add --header; " : ""));
    }
  }
  rethrow_located(block.fault_within, block.rows);
  line_ += block.lines;
  rethrow_located(block.fault_after, {});
  stats_.rows += report.rows;
  stats_.without_key += report.without_key;
  stats_.skipped += report.invalid;
  workspace_.monitor.advance(report.rows,
                             block.bytes_consumed - std::exchange(stats_.bytes, block.bytes_consumed));
}

void Scanner::release(Block& block) const {
  if (block.reserved_at && workspace_.uncaches_input())
    input_.bytes->uncache_behind(*block.reserved_at, block.bytes.size());
  block.long_rows.clear(0);
  block.key_text.clear(workspace_.budget.usual_block_text());
}

void Scanner::rethrow_located(const std::exception_ptr& fault, const WholeRows& rows) const {
  if (!fault) return;
  locating_faults(stats_.name, dialect_, line_ + lines_passed_(), rows,
                  [&] { std::rethrow_exception(fault); });
}

}  // namespace bitsieve
