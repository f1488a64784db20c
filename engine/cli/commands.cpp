#include "engine/cli/commands.hpp"

#include <fmt/format.h>

#include "engine/cli/values.hpp"

namespace bitsieve::cli {

std::array<CommandGroup, 3> command_groups() {
  return {{{"KEY COMMANDS",
            "Each key is printed once: text in the order of first appearance, numbers ascending.\n",
            key_commands()},
           {"ROW COMMANDS",
            "Rows keep their order and their bytes. The first input's header is printed once,\n"
            "if --header or a column's name says that there is one.\n",
            row_commands()},
           {"BLOOM FILTERS",
            "A filter never misses a key that was added, and takes others for present at a rate\n"
            "of your choice. Keys are lines of text, unless it is built with -t.\n",
            filter_commands()}}};
}

std::vector<const CommandSpec*> all_commands() {
  std::vector<const CommandSpec*> all;
  for (const CommandGroup& group : command_groups()) {
    for (const CommandSpec& command : group.commands) all.push_back(&command);
  }
  return all;
}

const CommandSpec& find_command(std::string_view name) {
  std::vector<std::string> names{"bloom"};
  for (const CommandSpec* command : all_commands()) {
    if (command->name == name) return *command;
    names.emplace_back(command->name);
  }
  if (name.starts_with("bloom ")) names.erase(names.begin());
  const std::string_view meant = name.starts_with("uniq") ? "dedup" : name;  // By spelling it would be union.
  throw BadArgument(fmt::format("unknown command '{}'{}", printable(name), suggest(meant, names)));
}

}  // namespace bitsieve::cli
