#include "engine/formats/row_framer.hpp"

#include "engine/formats/cell_splitter.hpp"
#include "engine/formats/row_report.hpp"

namespace bitsieve {

void RowFramer::begin_input() {
  quoted_table_.reset();
  lone_cr_ = lines_.initial_lone_cr();
  jump();
}

void RowFramer::jump() {
  held_.resize(margin)[margin - 1] = lines_.line_end();
  searched_ = lines_end_ = quoted_until_ = 0;
  ended_ = end_supplied_ = false;
}

void RowFramer::end_input() {
  if (std::exchange(ended_, true) || held().empty()) return;
  past_last_record(held());
  if (lone_cr_ == LoneCr::undecided && held().back() == '\r') lone_cr_ = LoneCr::ends_line;
  end_supplied_ = !is_one_of(held().back(), lines_.record_ends(lone_cr_));
  if (end_supplied_) held_.push_back(lines_.line_end());
  *held_.room(1) = 0;
  searched_ = lines_end_ = bytes_held();
}

std::size_t RowFramer::past_last_record(std::string_view text) {
  // The search starts a byte early, at a CR that could not be judged without the byte after it.
  const std::size_t from = std::max<std::size_t>(std::exchange(searched_, text.size()), 1) - 1;
  if (lone_cr_ == LoneCr::undecided && !end_supplied_)
    lone_cr_ = LineDialect::decide_lone_cr(text.substr(from));
  if (const std::size_t end = past_last_end(text.substr(from), lines_.record_ends(lone_cr_));
      end > 0 && from + end > lines_end_)
    lines_end_ = from + end;
  if (!lines_.has_record_end() || lines_.comment().empty() || (ended_ && lines_end_ == text.size()))
    return lines_end_;

  // A comment runs to the end of its line, whatever record ends it holds.
  const kernels::EndBytes line_ends = lines_.line_ends(lone_cr_);
  const std::size_t line = past_last_end(text, line_ends);
  return is_one_of(*(text.data() + line - 1), line_ends) && lines_.is_comment(text.substr(line)) ? line
                                                                                                 : lines_end_;
}

WholeRows RowFramer::lines_held() {
  const std::size_t whole = past_last_record(held());
  return {.text = held().substr(0, whole), .lone_cr = lone_cr_, .end_supplied = end_supplied_};
}

void RowFramer::drop(std::size_t bytes) {
  if (bytes == 0) return;
  Bytes rest;
  rest.resize(margin - 1);
  rest.append(held().substr(bytes - 1));
  held_ = std::move(rest);
  searched_ -= bytes;
  lines_end_ -= bytes;
}

void RowFramer::set_table(const TableDialect& dialect) {
  if (dialect.quoting == Quoting::full) quoted_table_ = dialect;
}

std::size_t RowFramer::past_last_row(std::string_view text, std::size_t lines_end,
                                     const TableDialect& dialect) const {
  const kernels::EndBytes ends = lines_.line_ends(lone_cr_);
  // Nearly always one of the last few lines ends a row. Quotes in comments would mislead this search.
  for (int tries = lines_.comment().empty() ? 16 : 0; tries > 0 && lines_end > quoted_until_; --tries) {
    if (!within_quotes(text, quoted_until_, quoted_until_ > 0, lines_end, dialect, ends)) return lines_end;
    // Every line that ends after the last quote is within quotes too.
    lines_end = past_last_end(text.substr(0, text.rfind('"', lines_end - 1) + 1), ends);
  }
  std::size_t rows_end = 0;
  for (std::size_t line = quoted_until_; line < lines_end;) {
    const std::size_t end = line + past_first_end(text.substr(line), ends);
    const bool within = line > rows_end;
    if ((!within && lines_.is_comment(text.substr(line))) ||
        !within_quotes(text, line, within, end, dialect, ends))
      rows_end = end;
    line = end;
  }
  return rows_end;
}

WholeRows RowFramer::frame(std::span<char> bytes, std::size_t room, Bytes& spare) {
  const bool in_place = bytes_held() <= room;
  if (in_place) {
    std::memcpy(bytes.data() - bytes_held() - 1, &held_[margin - 1], bytes_held() + 1);
    *(bytes.data() + bytes.size()) = 0;
  } else {
    held_.append(bytes);
  }
  const std::string_view text =
      in_place ? std::string_view(bytes.data() - bytes_held(), bytes_held() + bytes.size()) : held();
  std::size_t whole = past_last_record(text);
  if (quoted_table_ && !ended_) {
    whole = past_last_row(text, lines_end_, *quoted_table_);
    quoted_until_ = lines_end_ - whole;
  }
  searched_ -= whole;
  lines_end_ -= whole;

  if (in_place || whole > 0) {
    if (!in_place) held_.swap(spare);
    held_.resize(margin - 1);
    held_.append({text.data() + whole - 1, text.size() - whole + 1});
  }
  return {.text = text.substr(0, whole), .lone_cr = lone_cr_, .end_supplied = end_supplied_};
}

void RowFramer::check_length() const {
  if (!is_full()) return;
  if (quoted_until_ == 0) throw long_row_fault(0);
  throw TextFault(
      0,
      "a quote in this row is still open after 16 MiB, which is the limit for a row; if quotes are plain "
      "text in this file, add --no-quotes");
}

}  // namespace bitsieve
