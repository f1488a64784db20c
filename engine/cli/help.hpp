#pragma once

#include <string>

#include "engine/cli/commands.hpp"

namespace bitsieve::cli {

inline constexpr std::string_view about_inputs =
    "Inputs are files or pipes, plain or compressed, with one key a line or, with --field,\n"
    "in a column. - is standard input, as is no file at all where one is enough.\n";

/// The help for the call's command, for `bloom`, or for the whole program.
std::string help_text(const Call& call);
std::string version_text();

}  // namespace bitsieve::cli
