// The table of commands, which drives both parsing and help.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "engine/cli/call.hpp"

namespace bitsieve::cli {

struct CommandSpec {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  /// Lines of help: what the summary leaves out, and commands with a comment above each.
  std::string_view details;
  std::string_view examples;
  std::size_t min_inputs = 1;
  std::size_t max_inputs = SIZE_MAX;
  bool takes_times = false;
  Stats (*run)(const Call& call, const std::vector<Input>& inputs, const Output& output);
};

std::span<const CommandSpec> command_specs();

/// Throws BadArgument if there is none of this name.
const CommandSpec& find_command(std::string_view name);

}  // namespace bitsieve::cli
