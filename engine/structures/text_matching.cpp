#include "engine/structures/text_matching.hpp"

#include <utf8proc.h>

#include <array>
#include <utility>

namespace bitsieve {
namespace {

constexpr std::uint64_t each_byte(unsigned value) { return value * 0x0101010101010101ULL; }

std::uint64_t word_at(std::string_view text, std::size_t at) { return load<std::uint64_t>(text.data() + at); }

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

struct Character {
  /// Negative for a byte that begins no valid sequence.
  std::int32_t code;
  std::size_t bytes;
};

Character first_character(std::string_view text) {
  if (is_ascii(text.front())) return {.code = text.front(), .bytes = 1};
  std::int32_t code = -1;
  const utf8proc_ssize_t bytes = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()),
                                                  static_cast<utf8proc_ssize_t>(text.size()), &code);
  return bytes > 0 ? Character{.code = code, .bytes = static_cast<std::size_t>(bytes)}
                   : Character{.code = -1, .bytes = 1};
}

/// Right for characters of up to three bytes, which all white space is.
Character last_character(std::string_view text) {
  if (is_ascii(text.back())) return {.code = text.back(), .bytes = 1};
  for (std::size_t bytes = 2; bytes <= std::min<std::size_t>(3, text.size()); ++bytes) {
    const Character last = first_character(text.substr(text.size() - bytes));
    if (last.bytes == bytes) return last;
  }
  return {.code = -1, .bytes = 1};
}

bool is_white_space(std::int32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  return code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
         code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

std::uint64_t lower_ascii(std::uint64_t word) {
  const std::uint64_t capitals = (word + each_byte(0x80 - 'A')) & ~(word + each_byte(0x7F - 'Z'));
  return word | ((capitals & each_byte(0x80)) >> 2);
}

/// Folds as if the text were ASCII, and says whether it is. It must have a word's bytes at least.
bool fold_as_ascii(std::string_view text, char* out) {
  std::uint64_t seen = 0;
  const auto fold_word = [&](std::size_t at) {
    const std::uint64_t word = word_at(text, at);
    store(out + at, lower_ascii(word));
    seen |= word;
  };
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) fold_word(at);
  fold_word(text.size() - 8);
  return (seen & each_byte(0x80)) == 0;
}

char* fold_character(std::int32_t code, char* out) {
  std::array<std::int32_t, 4> codes{};
  int unused = 0;
  const utf8proc_ssize_t count =
      utf8proc_decompose_char(code, codes.data(), codes.size(), UTF8PROC_CASEFOLD, &unused);
  for (const std::int32_t each : std::span(codes).first(static_cast<std::size_t>(count)))
    out += utf8proc_encode_char(each, reinterpret_cast<std::uint8_t*>(out));
  return out;
}

/// Folding makes a text at most so many times as long.
constexpr std::size_t max_fold_growth = 3;

/// Returns the end, and stops once that is past `max_bytes`.
char* fold_case(std::string_view text, std::size_t max_bytes, char* out) {
  if (text.size() >= 8 && fold_as_ascii(text, out)) return out + text.size();
  for (const char* const start = out; !text.empty() && std::cmp_less_equal(out - start, max_bytes);) {
    const auto [code, bytes] = first_character(text);
    if (code >= 0x80) {
      out = fold_character(code, out);
    } else {
      *out++ = code < 0 ? text.front() : static_cast<char>(lower_ascii(static_cast<std::uint64_t>(code)));
    }
    text.remove_prefix(bytes);
  }
  return out;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    const Character first = first_character(text);
    if (!is_white_space(first.code)) break;
    text.remove_prefix(first.bytes);
  }
  while (!text.empty()) {
    const Character last = last_character(text);
    if (!is_white_space(last.code)) break;
    text.remove_suffix(last.bytes);
  }
  return text;
}

std::string_view trimmed_key(std::string_view line, std::size_t cells) {
  const std::string_view key = trimmed(line);
  if (cells < 2 || key.empty()) return key;
  auto begin = static_cast<std::size_t>(key.data() - line.data());
  std::size_t end = begin + key.size();
  for (auto found = 1 + static_cast<std::size_t>(std::ranges::count(key, '\t')); found < cells; ++found) {
    if (begin > 0 && line[begin - 1] == '\t') {
      --begin;
    } else if (end < line.size() && line[end] == '\t') {
      ++end;
    }
  }
  return line.substr(begin, end - begin);
}

std::string folded(std::string_view text) {
  std::string result(max_fold_growth * text.size(), '\0');
  result.resize(static_cast<std::size_t>(fold_case(text, SIZE_MAX, result.data()) - result.data()));
  return result;
}

bool append_folded(std::string_view text, std::size_t max_bytes, Bytes& out) {
  const std::size_t begin = out.size();
  out.grow_to(fold_case(text, max_bytes, out.room(max_fold_growth * text.size())));
  return out.size() - begin <= max_bytes;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (text.size() >= 8 && (word_at(text, 0) & each_byte(0x80)) == 0) {
      text.remove_prefix(8);
      continue;
    }
    const auto [code, bytes] = first_character(text);
    if (code < 0) return false;
    text.remove_prefix(bytes);
  }
  return true;
}

}  // namespace bitsieve
