// The table of commands, which drives both parsing and help.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "engine/cli/call.hpp"

namespace bitsieve::cli {

/// Sets of commands, for saying which of them take an option.
namespace scope {

inline constexpr unsigned plain_sets = 1U << 0;
inline constexpr unsigned occurs = 1U << 1;
inline constexpr unsigned count = 1U << 2;
inline constexpr unsigned build = 1U << 3;
inline constexpr unsigned check = 1U << 4;
inline constexpr unsigned change = 1U << 5;
inline constexpr unsigned merge = 1U << 6;
inline constexpr unsigned info = 1U << 7;
inline constexpr unsigned plan = 1U << 8;
inline constexpr unsigned rows = 1U << 9;

inline constexpr unsigned keys = plain_sets | occurs | count;
inline constexpr unsigned listers = keys | rows | check;
inline constexpr unsigned readers = listers | build | change;
inline constexpr unsigned all = readers | merge | info | plan;

}  // namespace scope

/// What comes before a command's inputs.
enum class Lead : std::uint8_t { nothing, times, filter };

struct CommandSpec {
  std::string_view name;
  unsigned scope;
  std::string_view operands;
  std::string_view summary;
  /// Lines of help: what the summary leaves out, and commands with a comment above each.
  std::string_view details;
  std::string_view examples;
  Lead lead = Lead::nothing;
  /// If one is enough and none is given, it is standard input.
  std::size_t min_inputs = 1;
  std::size_t max_inputs = SIZE_MAX;
  Stats (*run)(const Call& call);
};

std::span<const CommandSpec> key_commands();
std::span<const CommandSpec> row_commands();
std::span<const CommandSpec> filter_commands();

struct CommandGroup {
  std::string_view title;
  std::string_view about;
  std::span<const CommandSpec> commands;
};

/// The commands on keys, on rows and on filters.
std::array<CommandGroup, 3> command_groups();
std::vector<const CommandSpec*> all_commands();

/// Throws BadArgument if there is none of this name.
const CommandSpec& find_command(std::string_view name);

}  // namespace bitsieve::cli
