// Finds where the last whole row of each block ends, so that blocks can be cut up in parallel.
#pragma once

#include <span>

#include "engine/formats/line_dialect.hpp"
#include "engine/formats/table_layout.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// Takes an input's bytes in order, and holds on to the row that is unfinished. For one thread at a time.
class RowFramer {
 public:
  /// Readable bytes before every text, the last of which ends the row before. A cache line, for alignment.
  static constexpr std::size_t margin = 64;
  static_assert(margin >= kernels::text_margin);

  explicit RowFramer(const LineDialect& lines) : lines_(lines) {}

  void begin_input();

  // For an input's first rows, which are examined where they are held.
  void hold(std::string_view bytes) { held_.append(bytes); }
  /// Gives the last row its end, if it lacks one. Call it once no more bytes will come.
  void end_input();
  [[nodiscard]] std::size_t bytes_held() const { return held_.size() - margin; }
  /// Whether more is held than one row may have. The last byte may be the CR of a CRLF.
  [[nodiscard]] bool is_full() const { return bytes_held() > max_row_bytes + 1; }
  [[nodiscard]] std::string_view held() const { return view_of(held_).substr(margin); }
  /// In place of the first line end's verdict. Call it before any line is asked for.
  void set_lone_cr(LoneCr lone_cr) { lone_cr_ = lone_cr; }
  /// The whole lines or records that are held, whatever their quotes.
  WholeRows lines_held();
  void drop(std::size_t bytes);

  /// Forgets the held bytes, to go on at another line of the same input.
  void jump();
  void set_table(const TableDialect& dialect);

  /// The rows that `bytes` complete. What is held is copied into the `room` before them, which has the margin
  /// before it in turn; if it does not fit, the rows are put in `spare`. Slack must follow `bytes`. It
  /// follows the rows too, and never begins with a stale LF that a last CR could be joined to.
  WholeRows frame(std::span<char> bytes, std::size_t room, Bytes& spare);
  /// Throws TextFault if the unfinished row is past the limit.
  void check_length() const;

 private:
  /// Past the last record end of a text that begins with what was held before.
  std::size_t past_last_record(std::string_view text);
  /// Past the last line end outside quotes, given that past the last of all.
  [[nodiscard]] std::size_t past_last_row(std::string_view text, std::size_t lines_end,
                                          const TableDialect& dialect) const;

  const LineDialect& lines_;
  Bytes held_;
  std::optional<TableDialect> quoted_table_;
  LoneCr lone_cr_ = LoneCr::undecided;
  /// So many held bytes have been searched for a record end, and the last found ends at `lines_end_`.
  std::size_t searched_ = 0;
  std::size_t lines_end_ = 0;
  /// Past the last held line end that is known to be within quotes, or 0.
  std::size_t quoted_until_ = 0;
  bool ended_ = false;
  bool end_supplied_ = false;
};

}  // namespace bitsieve
