#include "engine/cli/commands.hpp"

#include <fmt/format.h>

#include "engine/cli/values.hpp"

namespace bitsieve::cli {

const CommandSpec& find_command(std::string_view name) {
  std::vector<std::string> names{"bloom"};
  for (const auto commands : {key_commands(), row_commands(), filter_commands()}) {
    for (const CommandSpec& command : commands) {
      if (command.name == name) return command;
      names.emplace_back(command.name);
    }
  }
  if (name.starts_with("bloom ")) names.erase(names.begin());
  throw BadArgument(fmt::format("unknown command '{}'{}", printable(name), suggest(name, names)));
}

}  // namespace bitsieve::cli
