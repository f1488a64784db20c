#include "engine/cli/help.hpp"

#include <fmt/format.h>

#include <sstream>

#include "engine/cli/options.hpp"

namespace bitsieve::cli {
namespace {

constexpr std::string_view overall_examples =
    "bitsieve intersect -t int a.txt b.txt -o both.txt\n"
    "bitsieve dedup --memory 2G urls.txt.gz\n"
    "bitsieve drop customers.csv optout.txt --left-field email --trim -i\n"
    "bitsieve count access.log -d space -f 1 --top 10\n";
constexpr std::string_view filter_examples =
    "bitsieve bloom build emails.txt -o emails.bloom\n"
    "bitsieve bloom check emails.bloom signups.txt\n";

std::string list_examples(std::string_view examples) {
  std::string text = "\nExamples:\n";
  std::istringstream lines{std::string(examples)};
  for (std::string line; std::getline(lines, line);) text += fmt::format("  {}\n", line);
  return text;
}

std::string list_commands(std::span<const CommandSpec> commands) {
  std::string text;
  for (const CommandSpec& each : commands)
    text += fmt::format("  {:<28}{}\n", fmt::format("{} {}", each.name, each.operands), each.summary);
  return text;
}

std::string list_options(unsigned commands) {
  std::string text;
  std::string_view section;
  for (const OptionSpec& option : listed_options()) {
    if ((option.scope & commands) == 0) continue;
    if (option.section != section) text += fmt::format("\n{}:\n", section = option.section);
    const std::string letter = option.letter != 0 ? fmt::format("-{},", option.letter) : "   ";
    text += fmt::format("  {:<25} {}\n", fmt::format("{} --{} {}", letter, option.name, option.value),
                        option.help);
  }
  return text;
}

std::string command_help(const CommandSpec& command) {
  const auto [keys, rows, filters] = command_groups();
  return fmt::format("Usage: bitsieve {} [OPTIONS] {}\n\nIt {}.\n{}{}{}{}{}{}", command.name,
                     command.operands, command.summary, command.details,
                     (command.scope & scope::keys) != 0 ? keys.about : "",
                     command.scope == scope::rows ? rows.about : "",
                     (command.scope & scope::readers) != 0 ? about_inputs : "",
                     list_examples(command.examples), list_options(command.scope));
}

}  // namespace

std::string help_text(const Call& call) {
  if (call.command != nullptr) return command_help(*call.command);
  const auto list_group = [](const CommandGroup& group) {
    return fmt::format("{}\n{}\n{}", group.title, list_commands(group.commands), group.about);
  };
  const auto [keys, rows, filters] = command_groups();
  constexpr std::string_view more = "\nAdd --help to a command for all of its options, and examples.\n";
  if (call.bloom) return fmt::format("{}{}{}", list_group(filters), list_examples(filter_examples), more);
  return fmt::format(
      "Questions about huge sets of keys, answered fast and within a memory cap.\n\n"
      "Usage: bitsieve COMMAND [OPTIONS] [FILE...]\n\n{}\n{}\n{}\n{}{}{}{}"
      "Exit status: 0 for success, 1 for a job that failed, 2 for a wrong call.\n",
      about_inputs, list_group(keys), list_group(rows), list_group(filters),
      list_examples(std::string(overall_examples) + std::string(filter_examples)),
      list_options(scope::plain_sets), more);
}

std::string version_text() {
  const std::string_view isa = active_isa();
  std::string_view title = "portable code";
  if (isa == "avx512") title = "AVX-512";
  if (isa == "avx2") title = "AVX2";
  if (isa == "neon") title = "NEON";
  return fmt::format("bitsieve {}\ninstruction set: {} ({})\n", version(), isa, title);
}

}  // namespace bitsieve::cli
