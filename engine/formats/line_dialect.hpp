// The rules for where lines and records end, kept apart from the loops that apply them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bitsieve/jobs.hpp"
#include "kernels/kernels.hpp"

namespace bitsieve {

inline constexpr std::size_t max_row_bytes = std::size_t{16} << 20;

inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

/// Files joined end to end keep their BOMs, so any row may begin with one.
inline std::string_view without_bom(std::string_view row) {
  return row.starts_with(utf8_bom) ? row.substr(utf8_bom.size()) : row;
}

/// Whether a lone CR ends a line. An input's first line end decides.
enum class LoneCr : std::uint8_t { undecided, is_text, ends_line };

/// Whole rows, each with its end. The text margin precedes them, and its last byte ends the row before.
struct WholeRows {
  std::string_view text{};
  LoneCr lone_cr = LoneCr::undecided;
  /// The last row's end is not the input's own, and so makes no CRLF.
  bool end_supplied = false;
};

class LineDialect {
 public:
  /// Throws BadArgument if the options conflict.
  explicit LineDialect(const Options& options);

  [[nodiscard]] char line_end() const { return line_end_; }
  [[nodiscard]] bool raw() const { return raw_; }
  [[nodiscard]] bool allows_crlf() const { return !raw_ && line_end_ == '\n'; }
  [[nodiscard]] bool has_record_end() const { return record_end_.has_value(); }
  [[nodiscard]] std::string_view comment() const { return comment_; }

  [[nodiscard]] LoneCr initial_lone_cr() const { return allows_crlf() ? LoneCr::undecided : LoneCr::is_text; }
  /// What the first line end in `text` says. A CR in the last byte leaves it open.
  static LoneCr decide_lone_cr(std::string_view text);

  [[nodiscard]] kernels::EndBytes line_ends(LoneCr lone_cr) const;
  [[nodiscard]] kernels::EndBytes record_ends(LoneCr lone_cr) const;

  /// The number of lines that end in `text`. Reads the byte before it.
  [[nodiscard]] std::uint64_t count_lines(std::string_view text, LoneCr lone_cr) const;

  [[nodiscard]] bool is_comment(std::string_view line) const {
    return !comment_.empty() && without_bom(line).starts_with(comment_);
  }
  [[nodiscard]] bool is_blank(std::string_view record) const {
    return !raw_ && std::ranges::all_of(record, [](char byte) { return byte == ' ' || byte == '\t'; });
  }

  /// The length of the line end that follows a record; 0 if it was ended by the record end.
  [[nodiscard]] std::size_t line_end_bytes(const char* end) const {
    if (*end != '\r') return *end == line_end_ ? 1 : 0;
    return end[1] == '\n' ? 2 : 1;
  }

 private:
  char line_end_;
  std::optional<char> record_end_;
  std::string comment_;
  bool raw_;
};

inline bool is_one_of(char byte, kernels::EndBytes ends) {
  return byte == ends.first || byte == ends.second || byte == ends.third;
}

/// The offset just past the first, or the last, of the end bytes in `text`; 0 if there is none.
/// Neither parts a CRLF, so a CR in the last byte does not count yet.
std::size_t past_first_end(std::string_view text, kernels::EndBytes ends);
std::size_t past_last_end(std::string_view text, kernels::EndBytes ends);

}  // namespace bitsieve
