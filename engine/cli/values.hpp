// The values that people type. Each parser throws BadArgument, showing the valid form.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "bitsieve/jobs.hpp"

namespace bitsieve::cli {

std::uint64_t parse_positive(std::string_view option, std::string_view text);
/// K, M, G and T are powers of 1,024, with or without "B" or "iB".
std::uint64_t parse_size(std::string_view text);
Times parse_times(std::string_view text);
KeyType parse_key_type(std::string_view text);
char parse_separator(std::string_view text);

/// "; did you mean 'NAME'?" if one of the names is close to what was typed, else nothing.
std::string suggest(std::string_view typed, std::span<const std::string> names);

}  // namespace bitsieve::cli
