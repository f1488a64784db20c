#include "engine/pipeline/input_opener.hpp"

#include <fmt/format.h>

#include <array>

#include "engine/formats/input_kinds.hpp"
#include "engine/formats/stored_text.hpp"
#include "engine/formats/table_top.hpp"

namespace bitsieve {
namespace {

bool every_line_ends_a_row(const Opening& opening, LoneCr lone_cr) {
  return lone_cr == LoneCr::is_text && (!opening.table || opening.table->dialect.quoting != Quoting::full);
}

bool is_stream(const Input& input) {
  const std::optional<struct stat> status = inspect(input);
  return status && !S_ISREG(status->st_mode);
}

TextSource open_as_text(const Input& input, KeyType type, const LineDialect& lines, const ReadWatch& watch) {
  if (!is_stored(input)) return open_text(input, lines, watch);
  return {.bytes = open_stored_as_text(input, type, lines.line_end(), watch)};
}

}  // namespace

std::string located(std::string_view name, std::uint64_t line, std::string_view message) {
  return fmt::format("{}:{}: {}", printable(name), line, message);
}

void locating_faults(std::string_view name, const LineDialect& dialect, const std::uint64_t& line,
                     const WholeRows& rows, const std::function<void()>& body) {
  try {
    body();
  } catch (const StreamFault& fault) {
    throw BadInput(located(name, line + dialect.count_lines(rows.text, rows.lone_cr), fault.what()));
  } catch (const TextFault& fault) {
    const std::string_view before = rows.text.substr(0, fault.offset());
    throw BadInput(located(name, line + dialect.count_lines(before, rows.lone_cr), fault.what()));
  }
}

bool InputOpener::read_more(OpenedInput& input, RowFramer& framer) try {
  std::array<char, 4096> bytes{};
  // Growing by half keeps the cost of all the looks linear. An idle pipe gets a look anyway.
  const std::size_t held = framer.bytes_held();
  const std::size_t wanted = std::min(held + (held / 2), max_row_bytes + 2);
  for (;;) {
    workspace_.monitor.tick();
    const std::optional<std::size_t> count =
        input.bytes->read(std::span(bytes).first(std::min(bytes.size(), workspace_.budget.block_bytes)));
    if (!count) return false;
    framer.hold({bytes.data(), *count});
    if (framer.bytes_held() > (count == 0 ? held : wanted)) return true;
  }
} catch (const StreamFault&) {
  input.fault = std::current_exception();
  return true;
}

bool InputOpener::read_to_first_end(const Input& input, OpenedInput& opened, RowFramer& framer) {
  if (!is_table(input, options_) || !dialect_.allows_crlf()) return read_more(opened, framer);
  while (!opened.fault) {
    const bool more = read_more(opened, framer);
    const LoneCr lone_cr =
        decide_table_lone_cr(framer.held(), !more || framer.is_full(), input, dialect_, options_.quotes);
    if (lone_cr == LoneCr::undecided) continue;
    framer.set_lone_cr(lone_cr);
    return more;
  }
  std::rethrow_exception(opened.fault);
}

std::optional<Opening> InputOpener::read_opening(const FirstRows& first) {
  if (is_table(first.input, options_)) return read_table_opening(first, dialect_, options_.quotes);
  return read_line_opening(first, cutter_, dialect_);
}

OpenedInput InputOpener::open(const Input& input, RowFramer& framer, bool is_answered) {
  OpenedInput opened{.name = input.name, .bytes = nullptr, .opening = {}};
  WholeRows rows;
  std::optional<Opening> opening;
  bool is_verbatim = false;
  const bool is_awaited = is_answered && is_stream(input);
  framer.begin_input();
  locating_faults(input.name, dialect_, opened.line, rows, [&] {
    TextSource source = open_as_text(input, type_, dialect_, watch_for(workspace_, input));
    opened.bytes = std::move(source.bytes);
    opened.had_utf8_bom = source.had_utf8_bom;
    opened.rows_offset = source.had_utf8_bom ? utf8_bom.size() : 0;
    is_verbatim = source.is_verbatim;
    for (bool more = read_to_first_end(input, opened, framer);; more = read_more(opened, framer)) {
      if (!more) framer.end_input();
      rows = framer.lines_held();
      const std::size_t filler = filler_bytes(rows, cutter_, dialect_);
      opened.line += dialect_.count_lines(rows.text.substr(0, filler), rows.lone_cr);
      framer.drop(filler);
      opened.rows_offset += filler;
      rows = framer.lines_held();
      if (rows.text.empty()) {
        framer.check_length();
      } else {
        opening = read_opening({.rows = rows,
                                .complete = !more || framer.is_full(),
                                .is_awaited = is_awaited,
                                .input = input,
                                .type = type_});
      }
      if (opening || !more) break;
      if (opened.fault) std::rethrow_exception(opened.fault);
      rows = {};
    }
  });
  if (!opening) return opened;
  opened.opening = std::move(*opening);
  opened.line += dialect_.count_lines(rows.text.substr(0, opened.opening.bytes), rows.lone_cr);
  if (opened.opening.table) framer.set_table(opened.opening.table->dialect);
  opened.empty = !opened.opening.table && is_table(input, options_);
  opened.rows_offset += opened.opening.bytes;
  opened.divisible = is_verbatim && !opened.empty && every_line_ends_a_row(opened.opening, rows.lone_cr);
  if (!opened.empty) workspace_.shapes.add(input, opened.opening.shape);
  return opened;
}

}  // namespace bitsieve
