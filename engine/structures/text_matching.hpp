// Trimming and case folding. Bytes that are not UTF-8 are neither white space nor letters.
#pragma once

#include <string>
#include <string_view>

#include "bitsieve/key_type.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// Without the characters at its ends that have Unicode's White_Space property.
std::string_view trimmed(std::string_view text);

/// Folding makes a text at most so many times as long.
inline constexpr std::size_t max_fold_growth = 3;
/// Writes Unicode's full case folding of `text`, and returns the end.
char* fold_case(std::string_view text, char* out);

std::string folded(std::string_view text);

/// Appends the form of `text` by which it is matched.
inline void append_matched(std::string_view text, TextMatching matching, Bytes& out) {
  if (matching.trim) text = trimmed(text);
  if (matching.ignore_case) {
    out.grow_to(fold_case(text, out.room(max_fold_growth * text.size())));
  } else {
    out.append(text);
  }
}

bool is_utf8(std::string_view text);

}  // namespace bitsieve
