// The man page and the shell completions, from the same tables as --help.
#pragma once

#include <string>

namespace bitsieve::cli {

std::string man_page();
std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace bitsieve::cli
