// The values that people type. Each parser throws BadArgument, showing the valid form.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "bitsieve/filter_shape.hpp"
#include "bitsieve/jobs.hpp"

namespace bitsieve::cli {

std::uint64_t parse_positive(std::string_view option, std::string_view text);
/// The same, with what is too large for `unsigned` as the largest that is not.
unsigned parse_small(std::string_view option, std::string_view text);
/// The same, also written as 1e9 or 2.5e6.
std::uint64_t parse_amount(std::string_view option, std::string_view text);
/// A fraction, or a percentage with its sign.
double parse_rate(std::string_view text);
FilterKind parse_filter_kind(std::string_view text);
/// K, M, G and T are powers of 1,024, with or without "B" or "iB".
std::uint64_t parse_size(std::string_view text);
Times parse_times(std::string_view text);
SetFormat parse_set_format(std::string_view option, std::string_view text);
KeyType parse_key_type(std::string_view text);
char parse_separator(std::string_view option, std::string_view text);
/// A number if it is all digits, else a name.
Field parse_field(std::string_view option, std::string_view text);

/// "; did you mean 'NAME'?" if one of the names is close to what was typed, else nothing.
std::string suggest(std::string_view typed, std::span<const std::string> names);

}  // namespace bitsieve::cli
