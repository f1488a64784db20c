#pragma once

#include <string>

#include "engine/cli/commands.hpp"

namespace bitsieve::cli {

/// The help for the call's command, for `bloom`, or for the whole program.
std::string help_text(const Call& call);
std::string version_text();

}  // namespace bitsieve::cli
