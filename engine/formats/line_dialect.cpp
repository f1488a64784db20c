#include "engine/formats/line_dialect.hpp"

#include <algorithm>
#include <array>

#include "bitsieve/error.hpp"
#include "engine/support/active_kernels.hpp"

namespace bitsieve {

LineDialect::LineDialect(const Options& options)
    : line_end_(options.nul_ended ? '\0' : '\n'),
      record_end_(options.record_end),
      comment_(options.comment),
      raw_(options.raw) {
  if (options.nul_ended && record_end_)
    throw BadArgument("-z makes NUL alone end records; leave out --record-end");
  if (raw_ && (options.nul_ended || record_end_ || !comment_.empty())) {
    throw BadArgument(
        "--raw makes every byte but LF part of a key; it cannot go with -z, --record-end or --comment");
  }
  if (record_end_ && *record_end_ >= '0' && *record_end_ <= '9')
    throw BadArgument("--record-end cannot be a digit");
  if (record_end_ == '\n') record_end_.reset();
  if (past_first_end(comment_, record_ends(LoneCr::ends_line)) != 0) {
    throw BadArgument("--comment cannot hold a line end or the --record-end character");
  }
}

LoneCr LineDialect::decide_lone_cr(std::string_view text) {
  const std::size_t line_feed = text.find('\n');
  const std::size_t carriage_return = text.substr(0, line_feed).find('\r');
  if (line_feed != std::string_view::npos)
    return carriage_return < line_feed - 1 && line_feed > 0 ? LoneCr::ends_line : LoneCr::is_text;
  return !text.empty() && carriage_return < text.size() - 1 ? LoneCr::ends_line : LoneCr::undecided;
}

kernels::EndBytes LineDialect::line_ends(LoneCr lone_cr) const {
  return {.first = line_end_, .second = lone_cr == LoneCr::ends_line ? '\r' : line_end_, .third = line_end_};
}

kernels::EndBytes LineDialect::record_ends(LoneCr lone_cr) const {
  kernels::EndBytes ends = line_ends(lone_cr);
  ends.third = record_end_.value_or(line_end_);
  return ends;
}

std::uint64_t LineDialect::count_lines(std::string_view text, LoneCr lone_cr) const {
  std::uint64_t lines = 0;
  if (lone_cr != LoneCr::ends_line) {
    const kernels::Kernels& table = active_kernels();
    std::array<std::uint64_t, 256> marks;
    for (std::size_t from = 0; from < text.size(); from += 64 * marks.size()) {
      const std::string_view piece = text.substr(from, 64 * marks.size());
      table.text.mark_bytes(piece.data(), piece.size(), {{line_end_, line_end_, line_end_, line_end_}},
                            marks.data());
      lines += table.words.count_ones(marks.data(), (piece.size() + 63) / 64);
    }
    return lines;
  }
  for (const char& byte : text) lines += byte == '\r' || (byte == '\n' && *(&byte - 1) != '\r') ? 1U : 0U;
  return lines;
}

std::size_t past_first_end(std::string_view text, kernels::EndBytes ends) {
  const auto* const found = std::ranges::find_if(text, [=](char byte) { return is_one_of(byte, ends); });
  const std::string_view rest(found, text.end());
  if (rest.empty() || rest == "\r") return 0;
  return text.size() - rest.size() + (rest.starts_with("\r\n") ? 2 : 1);
}

std::size_t past_last_end(std::string_view text, kernels::EndBytes ends) {
  std::size_t size = text.size() - (text.ends_with('\r') ? 1 : 0);
  while (size > 0 && !is_one_of(text[size - 1], ends)) --size;
  return size;
}

}  // namespace bitsieve
