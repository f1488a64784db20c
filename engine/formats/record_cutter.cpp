#include "engine/formats/record_cutter.hpp"

#include <algorithm>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {

RecordCutter::RecordCutter(const LineDialect& dialect) : dialect_(dialect), kernels_(active_kernels().text) {}

void RecordCutter::start(const WholeRows& rows) {
  text_ = rows.text;
  lone_cr_ = rows.lone_cr;
  end_supplied_ = rows.end_supplied;
  in_comment_ = false;
  scanned_ = 0;
  next_begin_ = 0;
  records_ = 0;
}

Records RecordCutter::next() {
  const char* const text = text_.data();
  std::uint32_t* const begins = begins_.data();
  std::uint32_t* const ends = ends_.data();
  const std::uint32_t from = scanned_;
  scanned_ = std::min(from + piece_bytes, static_cast<std::uint32_t>(text_.size()));
  const kernels::FoundEnds found =
      kernels_.find_ends(text, from, scanned_, dialect_.record_ends(lone_cr_), ends);
  begins[0] = next_begin_;
  kernels_.follow_ends(ends, found.count, begins + 1);
  next_begin_ = begins[found.count];
  records_ += found.count;

  // The CR of the first record may lie in the piece before.
  if (dialect_.allows_crlf() && (found.saw_carriage_return || *(text + from - 1) == '\r')) {
    for (std::size_t i = 0; i < found.count; ++i) {
      const char* const end = text + ends[i];
      ends[i] -= static_cast<std::uint32_t>(end[0] == '\n' && end[-1] == '\r' && ends[i] > begins[i]);
    }
    if (end_supplied_ && done()) ends[found.count - 1] = scanned_ - 1;
  }
  return {.text = text,
          .begins = begins,
          .ends = ends,
          .count = dialect_.comment().empty() ? found.count : drop_comments(found.count)};
}

std::size_t RecordCutter::drop_comments(std::size_t count) {
  const kernels::EndBytes line_ends = dialect_.line_ends(lone_cr_);
  std::uint32_t* const begins = begins_.data();
  std::uint32_t* const ends = ends_.data();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const char* const record = text_.data() + begins[i];
    if (is_one_of(record[-1], line_ends)) in_comment_ = dialect_.is_comment({record, ends[i] - begins[i]});
    begins[kept] = begins[i];
    ends[kept] = ends[i];
    kept += in_comment_ ? 0 : 1;
  }
  return kept;
}

std::uint64_t RecordCutter::lines() const {
  const bool each_record_is_a_line = !dialect_.has_record_end() && lone_cr_ != LoneCr::ends_line;
  return each_record_is_a_line ? records_ : dialect_.count_lines(text_, lone_cr_);
}

}  // namespace bitsieve
