// The rules for cells and their quotes.
#pragma once

#include <bit>
#include <string>

#include "engine/formats/line_dialect.hpp"
#include "engine/formats/table_layout.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// A cell's text, inside any quotes.
struct Cell {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// It holds doubled quotes, each pair of which stands for one.
  bool escaped = false;

  [[nodiscard]] bool empty() const { return begin == end; }
};

enum class QuoteFault : std::uint8_t { none, closed_before_text, open_at_line_end, never_closed };

struct SplitRow {
  std::uint32_t begin;
  /// Before its line end, and after it.
  std::uint32_t end = 0;
  std::uint32_t next = 0;
  std::size_t cells = 0;
  /// The first in the row.
  QuoteFault fault = QuoteFault::none;
};

/// For one thread at a time.
class CellSplitter {
 public:
  explicit CellSplitter(const LineDialect& lines) : lines_(lines) {}

  void start(const WholeRows& rows, const TableDialect& dialect);
  void set_spaced(bool spaced) { dialect_.spaced = spaced; }

  /// Where the next row begins, from the start of a line on, past blank lines and comments.
  [[nodiscard]] std::uint32_t row_start(std::uint32_t at) const {
    const bool plainly_a_row = at < text_.size() && text_[at] > ' ' && lines_.comment().empty();
    return plainly_a_row ? at : skip_to_row(at);
  }

  /// Calls visit(column, cell) for each cell of the row at `at`. Once that returns false, the rest may be
  /// left out.
  template <class Visit>
  [[nodiscard]] SplitRow split(std::uint32_t at, Visit visit) const {
    if (stops_.empty()) mark_stops();
    SplitRow row{.begin = at};
    at = past_bom(at);
    for (;; ++at) {
      if (blanks_ || (dialect_.spaced && row.cells > 0)) at = past_blanks(at);
      Cell cell;
      if (text_[at] != '"' || dialect_.quoting == Quoting::none || !read_quoted(at, cell, row.fault)) {
        cell.begin = at;
        at = next_stop(at);
        cell.end = before_cr(cell.begin, at);
      }
      const bool wants_more = visit(row.cells++, cell);
      if (ends_line(text_[at])) break;
      if (!wants_more && dialect_.quoting == Quoting::none) {
        at = next_line_end(at);
        break;
      }
    }
    row.end = before_cr(row.begin, at);
    row.next = past_line_end(at);
    return row;
  }

  /// The rules for kernels::TextKernels::find_cells, if it can follow them.
  [[nodiscard]] std::optional<kernels::CellRules> regular_rules() const;
  /// For a cell that the kernel has found. Returning a Cell would stall the processor, which copies it whole.
  void read_regular(std::uint32_t begin, std::uint32_t stop, Cell& cell) const {
    const std::uint32_t quotes = text_[begin] == '"' && dialect_.quoting != Quoting::none ? 1 : 0;
    cell.begin = begin + quotes;
    cell.end = before_cr(begin, stop) - quotes;
    cell.escaped = quotes != 0 && text_.find('"', cell.begin) != cell.end;
  }
  [[nodiscard]] SplitRow regular_row(std::uint32_t begin, std::uint32_t stop, std::size_t cells) const {
    return {.begin = begin, .end = before_cr(begin, stop), .next = stop + 1, .cells = cells};
  }

  [[nodiscard]] std::uint32_t past_bom(std::uint32_t at) const {
    return static_cast<std::uint32_t>(text_.size() - without_bom(text_.substr(at)).size());
  }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string_view text_of(const Cell& cell) const {
    return {text_.data() + cell.begin, cell.end - cell.begin};
  }
  [[nodiscard]] std::string_view text_of(const SplitRow& row) const {
    return {text_.data() + row.begin, row.end - row.begin};
  }
  /// A cell's text with each doubled quote made single, which may be put in `spare`.
  std::string_view value_of(const Cell& cell, Bytes& spare) const {
    return cell.escaped ? unescaped(cell, spare) : text_of(cell);
  }
  /// The cause and remedy of a row's fault.
  [[nodiscard]] std::string describe_fault(const SplitRow& row) const;

 private:
  [[nodiscard]] bool ends_line(char byte) const { return byte == ends_.first || byte == ends_.second; }

  void mark_stops() const;
  /// The next delimiter or line end. The text ends in one. The stops must have been marked.
  [[nodiscard]] std::uint32_t next_stop(std::uint32_t at) const {
    for (;; at += 56) {
      const std::uint64_t word =
          load<std::uint64_t>(reinterpret_cast<const char*>(stops_.data()) + (at / 8)) >> (at % 8);
      if (word != 0) return at + static_cast<std::uint32_t>(std::countr_zero(word));
    }
  }
  [[nodiscard]] std::uint32_t past_blanks(std::uint32_t at) const {
    while (text_[at] == ' ' || (blanks_ && text_[at] == '\t')) ++at;
    return at;
  }
  [[nodiscard]] bool is_crlf(std::uint32_t at) const {
    return at + 1 < crlf_limit_ && text_[at] == '\r' && text_[at + 1] == '\n';
  }
  [[nodiscard]] std::uint32_t before_cr(std::uint32_t begin, std::uint32_t stop) const {
    return stop > begin && is_crlf(stop - 1) ? stop - 1 : stop;
  }
  [[nodiscard]] std::uint32_t past_line_end(std::uint32_t at) const { return at + (is_crlf(at) ? 2 : 1); }

  [[nodiscard]] std::uint32_t next_line_end(std::uint32_t at) const;
  [[nodiscard]] std::uint32_t skip_to_row(std::uint32_t at) const;
  /// Moves `at` from an opening quote to the cell's stop. False if the quote is plain text after all.
  bool read_quoted(std::uint32_t& at, Cell& cell, QuoteFault& fault) const;
  std::string_view unescaped(const Cell& cell, Bytes& spare) const;

  const LineDialect& lines_;
  std::string_view text_;
  TableDialect dialect_;
  bool blanks_ = false;
  kernels::EndBytes ends_{};
  std::size_t crlf_limit_ = 0;
  /// A bit for each byte, marked at first need, as the kernel takes most blocks without a split().
  mutable Growing<std::uint64_t> stops_;
};

/// Writes `text` in quotes, as RFC 4180 has it.
void append_quoted(std::string_view text, Bytes& out);

/// Whether a place in a table with Quoting::full lies within quotes, given whether `from`, the start of an
/// earlier line, does. Reads backwards, and seldom far.
bool within_quotes(std::string_view text, std::size_t from, bool within_at_from, std::size_t place,
                   const TableDialect& dialect, kernels::EndBytes line_ends);

}  // namespace bitsieve
