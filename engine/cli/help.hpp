#pragma once

#include <string>

#include "engine/cli/commands.hpp"

namespace bitsieve::cli {

/// The help for one command, or for all if it is null.
std::string help_text(const CommandSpec* command);
std::string version_text();

}  // namespace bitsieve::cli
