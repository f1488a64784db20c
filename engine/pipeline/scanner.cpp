#include "engine/pipeline/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/formats/text_source.hpp"
#include "engine/support/parallel.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t margin = 64;  // A cache line, which keeps the text aligned.
static_assert(margin >= kernels::text_margin);

}  // namespace

Scanner::Scanner(Workspace& workspace, const LineDialect& dialect, const Options& options,
                 RecordConsumer& consumer)
    : workspace_(workspace),
      dialect_(dialect),
      options_(options),
      consumer_(consumer),
      blocks_(workspace.budget.block_slots()),
      cutters_(workspace.budget.threads, [&dialect] { return RecordCutter(dialect); }),
      carry_cutter_(dialect) {
  // Untouched, this costs nothing; growing step by step would hold two copies of a long row.
  carry_.reserve(margin + max_row_bytes + (2 * workspace.budget.block_bytes) + 2);
}

InputStats Scanner::scan(const Input& input, std::size_t index) {
  workspace_.monitor.progress().input = input.name;
  workspace_.monitor.report();
  source_ = open_text(input, dialect_.raw(), [&] { workspace_.monitor.tick(); });
  index_ = index;
  stats_ = {.name = input.name};
  ended_ = false;
  at_last_row_ = false;
  declared_header_ = input.header;
  line_ = 1;
  past_header_ = false;
  lone_cr_ = dialect_.initial_lone_cr();
  carry_.assign(margin, dialect_.line_end());

  while (!ended_) {
    if (consumer_.wants_pause()) consumer_.while_paused();
    run_pipeline(blocks_.size(), {.start = [&](std::size_t slot) { return start_block(blocks_[slot]); },
                                  .work = [&](std::size_t slot) { cut_body(blocks_[slot]); },
                                  .commit = [&](std::size_t slot) { commit_block(blocks_[slot]); },
                                  .after_commit = [&] { consumer_.between_blocks(); }});
  }
  if (carry_.size() > margin) {
    at_last_row_ = true;
    if (lone_cr_ == LoneCr::undecided && carry_.back() == '\r') lone_cr_ = LoneCr::ends_line;
    join(is_one_of(carry_.back(), dialect_.record_ends(lone_cr_)) ? "" : std::string(1, dialect_.line_end()),
         true);
  }
  source_.reset();
  if (options_.input_read) options_.input_read(stats_);
  return std::move(stats_);
}

bool Scanner::start_block(Block& block) {
  if (ended_ || consumer_.wants_pause()) return false;
  const std::size_t size = workspace_.budget.block_bytes;
  block.bytes = {block.buffer.room_for(margin + size) + margin, size};
  block.failure = nullptr;
  block.reserved_at = source_->reserve(size);
  if (!block.reserved_at) {
    std::optional<std::size_t> count;
    try {
      count = source_->read(block.bytes);
    } catch (...) {
      block.failure = std::current_exception();  // A fault in an earlier block goes first.
    }
    block.bytes = block.bytes.first(count.value_or(0));
    ended_ = !count;
  }
  block.bytes_consumed = source_->bytes_consumed();
  return true;
}

void Scanner::cut_body(Block& block) {
  if (block.reserved_at) source_->read_reserved(*block.reserved_at, block.bytes);
  const std::string_view text(block.bytes.data(), block.bytes.size());
  block.body = {};
  // Until the header is past and the kind of line end known, a block may only be cut in order.
  const LoneCr lone_cr = lone_cr_;
  if (!past_header_) return;
  if (lone_cr == LoneCr::undecided &&
      (text.find('\n') != std::string_view::npos || text.find('\r') != std::string_view::npos))
    return;

  const std::size_t begin = past_first_end(text, dialect_.restart_points(lone_cr));
  if (begin == 0) return;
  block.body = text.substr(begin, past_last_end(text, dialect_.restart_points(lone_cr)) - begin);
  block.report.clear();
  RecordCutter& cutter = cutters_.local();
  for (cutter.start(block.body, lone_cr); !cutter.done();) consumer_.take(cutter.next(), block.report);
  block.body_lines = cutter.lines();
}

void Scanner::commit_block(Block& block) {
  try {
    if (block.failure) std::rethrow_exception(block.failure);
  } catch (const StreamFault& fault) {
    throw BadInput(located(line_, fault.what()));
  }
  std::string_view rest(block.bytes.data(), block.bytes.size());
  if (!block.body.empty()) {
    const auto head = static_cast<std::size_t>(block.body.data() - rest.data());
    join(rest.substr(0, head), true);
    account(block.body, block.body_lines, block.report);
    carry_[margin - 1] = block.body.back();
    rest.remove_prefix(head + block.body.size());
  }
  join(rest);
  workspace_.monitor.progress().bytes_read +=
      block.bytes_consumed - std::exchange(stats_.bytes, block.bytes_consumed);
  workspace_.monitor.tick();
}

void Scanner::join(std::string_view bytes, bool ends_record) {
  // Searches start a byte early, at a CR that could not be judged without the byte after it.
  const std::size_t searched = carry_.size() > margin ? carry_.size() - margin - 1 : 0;
  carry_.append(bytes);
  const std::string_view text = std::string_view(carry_).substr(margin);
  if (lone_cr_ == LoneCr::undecided) lone_cr_ = LineDialect::decide_lone_cr(text.substr(searched));

  const kernels::EndBytes ends = dialect_.record_ends(lone_cr_);
  const std::size_t first_end = past_first_end(text.substr(searched), ends);
  std::string_view first_row = text.substr(0, first_end == 0 ? text.size() : searched + first_end - 1);
  if (dialect_.allows_crlf() && first_row.ends_with('\r')) first_row.remove_suffix(1);
  if (first_row.size() > max_row_bytes) refuse_long_row();
  if (first_end == 0 && !ends_record) return;

  const std::size_t whole = ends_record ? text.size() : past_last_end(text, ends);
  cut_carried(text.substr(0, whole));
  carry_.erase(margin - 1, whole);  // Leaves the last end byte as the end of the margin.
}

void Scanner::cut_carried(std::string_view text) {
  RowReport report;
  std::optional<std::string_view> first_row;
  for (carry_cutter_.start(text, lone_cr_, at_last_row_); !carry_cutter_.done();) {
    Records records = carry_cutter_.next();
    if (!past_header_) first_row = drop_header(records);
    consumer_.take(records, report);
  }
  const bool maybe_header = first_row && first_row->data() == text.data() + report.fault_offset &&
                            std::ranges::any_of(*first_row, [](unsigned char byte) { return byte >= 'A'; });
  account(text, carry_cutter_.lines(), report, maybe_header);
}

std::optional<std::string_view> Scanner::drop_header(Records& records) {
  std::size_t first = 0;
  while (first < records.count && dialect_.is_blank(record_at(records, first))) ++first;
  if (first == records.count) return std::nullopt;
  past_header_ = true;
  const std::string_view row = record_at(records, first);
  if (!declared_header_ && !consumer_.is_header(row)) return row;
  stats_.header = printable(row, shown_row_bytes);
  consumer_.take_header(
      {.text = records.text, .begins = records.begins + first, .ends = records.ends + first, .count = 1},
      index_, declared_header_);
  records.begins += first + 1;
  records.ends += first + 1;
  records.count -= first + 1;
  return std::nullopt;
}

void Scanner::account(std::string_view text, std::uint64_t lines, const RowReport& report,
                      bool maybe_header) {
  if (report.invalid > 0 && stats_.skipped == 0) {
    const std::uint64_t line = line_ + dialect_.count_lines(text.substr(0, report.fault_offset), lone_cr_);
    stats_.first_skipped = located(line, report.fault);
    if (!options_.skip_invalid) {
      throw BadInput(fmt::format("{}; {}to leave out such rows, add --skip-invalid", stats_.first_skipped,
                                 maybe_header ? "if it is a header, add --header; " : ""));
    }
  }
  consumer_.commit(report);
  line_ += lines;
  stats_.rows += report.rows;
  stats_.skipped += report.invalid;
  workspace_.monitor.progress().rows += report.rows;
}

std::string Scanner::located(std::uint64_t line, std::string_view message) const {
  return fmt::format("{}:{}: {}", printable(stats_.name), line, message);
}

void Scanner::refuse_long_row() const {
  throw BadInput(
      located(line_,
              "the row is longer than 16 MiB; if something other than a line end separates the keys, "
              "name it with --record-end or -z"));
}

}  // namespace bitsieve
