#include "engine/cli/help.hpp"

#include <fmt/format.h>

#include <sstream>

#include "engine/cli/options.hpp"

namespace bitsieve::cli {
namespace {

constexpr std::string_view about_inputs =
    "Inputs are files or pipes with one key a line; - is standard input, as is no file\n"
    "at all where one is enough. Each key is printed once, in ascending order.\n";

constexpr std::string_view overall_examples =
    "bitsieve intersect -t int a.txt b.txt -o both.txt\n"
    "bitsieve occurs once -t int --memory 2G values.txt\n"
    "cut -d' ' -f1 access.log | bitsieve count -t ipv4 --top 10\n";

std::string list_examples(std::string_view examples) {
  std::string text = "\nExamples:\n";
  std::istringstream lines{std::string(examples)};
  for (std::string line; std::getline(lines, line);) text += fmt::format("  {}\n", line);
  return text;
}

std::string list_options(const CommandSpec* command) {
  std::string text;
  std::string_view section;
  for (const OptionSpec& option : option_specs()) {
    const bool limited = !option.only_for.empty();
    if (command != nullptr && limited && option.only_for.find(command->name) == std::string_view::npos)
      continue;
    if (option.section != section) text += fmt::format("\n{}:\n", section = option.section);
    const std::string forms =
        fmt::format("{} --{} {}", option.letter != 0 ? fmt::format("-{},", option.letter) : "   ",
                    option.name, option.value);
    text += fmt::format("  {:<26} {}{}\n", forms, option.help,
                        command == nullptr && limited ? fmt::format(" ({})", option.only_for) : "");
  }
  return text;
}

}  // namespace

std::string help_text(const CommandSpec* command) {
  if (command != nullptr) {
    return fmt::format("Usage: bitsieve {} -t TYPE [OPTIONS] {}\n\nPrints {}.\n{}\n{}{}{}", command->name,
                       command->operands, command->summary, command->details, about_inputs,
                       list_examples(command->examples), list_options(command));
  }
  std::string commands;
  for (const CommandSpec& each : command_specs()) {
    commands += fmt::format("  {:<20} {}\n", fmt::format("{} {}", each.name, each.operands), each.summary);
  }
  return fmt::format(
      "Exact answers about huge sets of keys, fast and within a memory cap.\n\n"
      "Usage: bitsieve COMMAND -t TYPE [OPTIONS] [FILE...]\n\nCommands:\n{}\n{}{}{}\n"
      "Exit status: 0 for success, 1 for a job that failed, 2 for a wrong call.\n",
      commands, about_inputs, list_examples(overall_examples), list_options(nullptr));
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
