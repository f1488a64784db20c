// Trimming and case folding. Bytes that are not UTF-8 are neither white space nor letters.
#pragma once

#include <string>
#include <string_view>

#include "engine/support/growing.hpp"

namespace bitsieve {

/// Without the characters at its ends that have Unicode's White_Space property.
std::string_view trimmed(std::string_view text);

/// Trims a line, but for the TABs that a key of so many cells has beside empty ones at its ends.
std::string_view trimmed_key(std::string_view line, std::size_t cells);

/// Unicode's full case folding.
std::string folded(std::string_view text);

/// The same, appended. Returns false, having appended little more than that, if it would pass `max_bytes`.
[[nodiscard]] bool append_folded(std::string_view text, std::size_t max_bytes, Bytes& out);

bool is_utf8(std::string_view text);

}  // namespace bitsieve
