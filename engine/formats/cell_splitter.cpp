#include "engine/formats/cell_splitter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bitsieve/error.hpp"
#include "engine/formats/row_report.hpp"
#include "engine/support/active_kernels.hpp"

namespace bitsieve {

void CellSplitter::start(const WholeRows& rows, const TableDialect& dialect) {
  text_ = rows.text;
  dialect_ = dialect;
  blanks_ = dialect.delimiter == ' ';
  ends_ = lines_.line_ends(rows.lone_cr);
  crlf_limit_ = lines_.allows_crlf() ? text_.size() - (rows.end_supplied ? 1 : 0) : 0;
  stops_.clear();
  if (ends_.first != ends_.second) mark_stops();  // For next_line_end().
}

void CellSplitter::mark_stops() const {
  const char delimiter = dialect_.delimiter.value_or(ends_.first);
  active_kernels().text.mark_bytes(text_.data(), text_.size(),
                                   {{ends_.first, ends_.second, delimiter, blanks_ ? '\t' : delimiter}},
                                   stops_.resize((text_.size() / 64) + 1));
}

std::optional<kernels::CellRules> CellSplitter::regular_rules() const {
  if (blanks_ || dialect_.spaced || !lines_.comment().empty() || ends_.first != ends_.second)
    return std::nullopt;
  return kernels::CellRules{.delimiter = dialect_.delimiter.value_or(ends_.first),
                            .line_end = ends_.first,
                            .quotes = dialect_.quoting != Quoting::none,
                            .quoted_line_ends = dialect_.quoting == Quoting::full,
                            .crlf = lines_.allows_crlf()};
}

std::uint32_t CellSplitter::next_line_end(std::uint32_t at) const {
  if (ends_.first == ends_.second) return static_cast<std::uint32_t>(text_.find(ends_.first, at));
  for (at = next_stop(at); !ends_line(text_[at]);) at = next_stop(at + 1);
  return at;
}

std::uint32_t CellSplitter::skip_to_row(std::uint32_t at) const {
  while (at < text_.size()) {
    std::uint32_t end = at;
    if (lines_.is_comment(text_.substr(at))) end = next_line_end(at);
    while (text_[end] == ' ' || text_[end] == '\t') ++end;
    if (!ends_line(text_[end]) && !is_crlf(end)) break;
    at = past_line_end(end);
  }
  return at;
}

bool CellSplitter::read_quoted(std::uint32_t& at, Cell& cell, QuoteFault& fault) const {
  const bool within_line = dialect_.quoting == Quoting::within_line;
  const auto note = [&](QuoteFault found) {
    if (fault == QuoteFault::none || found == QuoteFault::never_closed) fault = found;
  };
  std::size_t close = text_.find('"', at + 1);
  bool escaped = false;
  for (; close != std::string_view::npos && text_[close + 1] == '"'; close = text_.find('"', close + 2))
    escaped = true;

  auto stop = static_cast<std::uint32_t>(std::min(close, text_.size() - 1));
  std::uint32_t inner = within_line ? next_stop(at) : stop;
  while (inner < stop && !ends_line(text_[inner])) inner = next_stop(inner + 1);
  if (close == std::string_view::npos || inner < stop) {
    note(within_line ? QuoteFault::open_at_line_end : QuoteFault::never_closed);
    at = inner;
    return true;
  }
  stop = next_stop(stop);
  if (before_cr(at, stop) != close + 1) {
    if (within_line) return false;
    note(QuoteFault::closed_before_text);
  }
  cell = {.begin = at + 1, .end = static_cast<std::uint32_t>(close), .escaped = escaped};
  at = stop;
  return true;
}

std::string_view CellSplitter::unescaped(const Cell& cell, Bytes& spare) const {
  char* out = spare.resize(cell.end - cell.begin);
  for (std::uint32_t at = cell.begin; at < cell.end; at += text_[at] == '"' ? 2U : 1U) *out++ = text_[at];
  return {spare.data(), out};
}

std::string CellSplitter::describe_fault(const SplitRow& row) const {
  const std::string shown = printable(
      text_.substr(row.begin, before_cr(row.begin, next_line_end(row.begin)) - row.begin), shown_row_bytes);
  if (row.fault == QuoteFault::open_at_line_end) {
    return fmt::format(
        "a quote in '{}' is open at the end of its line; if cells hold line breaks, add --quotes; if quotes "
        "are plain text, add --no-quotes",
        shown);
  }
  const bool is_closed = row.fault != QuoteFault::never_closed;
  return fmt::format(
      "a quote in the row '{}' is {}; {}if quotes are plain text in this file, add --no-quotes", shown,
      is_closed ? "closed before more text" : "never closed",
      is_closed && !dialect_.delimiter ? "if it has several cells, name them all in the header; " : "");
}

void append_quoted(std::string_view text, Bytes& out) {
  char* end = out.room((2 * text.size()) + 2);
  *end++ = '"';
  for (const char byte : text) end = std::fill_n(end, byte == '"' ? 2 : 1, byte);
  *end++ = '"';
  out.grow_to(end);
}

// A run of an even number of quotes changes nothing. An odd run at the start of a cell opens or closes. An
// odd run elsewhere either closes or is the text of a bare cell, so what follows it is surely outside.
bool within_quotes(std::string_view text, std::size_t from, bool within_at_from, std::size_t place,
                   const TableDialect& dialect, kernels::EndBytes line_ends) {
  bool flipped = false;
  while (const void* const quote = memrchr(text.data() + from, '"', place - from)) {
    const auto run_end = static_cast<std::size_t>(static_cast<const char*>(quote) - text.data()) + 1;
    for (place = run_end; place > from && text[place - 1] == '"';) --place;
    if ((run_end - place) % 2 == 0) continue;
    std::size_t before = place;
    while (dialect.spaced && before > from && text[before - 1] == ' ') --before;
    const std::size_t line =
        place - (text.substr(from, place - from).ends_with(utf8_bom) ? utf8_bom.size() : 0);
    const bool starts_line = line == from || is_one_of(text[line - 1], line_ends);
    if (!starts_line && (before == from || text[before - 1] != dialect.delimiter)) return flipped;
    flipped = !flipped;
  }
  return within_at_from != flipped;
}

}  // namespace bitsieve
