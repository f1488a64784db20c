#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/cli/manuals.hpp"
#include "engine/cli/options.hpp"

namespace bitsieve::cli {
namespace {

constexpr std::string_view filter_prefix = "bloom ";
constexpr std::string_view usual_times = "once twice 2+";

/// The words that an option's value may be, by what help calls it.
std::string_view choices_of(const OptionSpec& option) {
  static const std::map<std::string_view, std::string_view> choices{
      {"FORMAT", "text roaring roaring64 u32 u64"},
      {"ISA", "scalar avx2 avx512 neon"},
      {"KIND", "blocked classic counting parquet"},
      {"TYPE", "text int ipv4"},
      {"WHAT", "man bash zsh fish"}};
  const auto found = choices.find(option.value);
  return found == choices.end() ? "" : found->second;
}

bool takes_path(const OptionSpec& option) {
  return option.value == "FILE" || option.value == "G" || option.value == "DIR";
}
bool is_filter_command(const CommandSpec& command) { return command.name.starts_with(filter_prefix); }
std::string_view last_word(const CommandSpec& command) {
  return command.name.substr(is_filter_command(command) ? filter_prefix.size() : 0);
}

std::string command_words(bool of_filters) {
  std::string words = of_filters ? "" : "bloom";
  for (const CommandSpec* command : all_commands()) {
    if (is_filter_command(*command) == of_filters)
      words += fmt::format("{}{}", words.empty() ? "" : " ", last_word(*command));
  }
  return words;
}

/// With a backslash before each of `special`.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char byte : text)
    result += special.contains(byte) ? std::string{'\\', byte} : std::string(1, byte);
  return result;
}

std::string in_single_quotes(std::string_view text) {
  std::string result = "'";
  for (const char byte : text) result += byte == '\'' ? std::string(R"('\'')") : std::string(1, byte);
  return result + '\'';
}

std::string zsh_option(const OptionSpec& option) {
  std::string value;
  if (option.takes_value()) value = fmt::format(":{}:{}", option.value, takes_path(option) ? "_files" : " ");
  if (!choices_of(option).empty()) value = fmt::format(":{}:({})", option.value, choices_of(option));
  const auto spec = [&](std::string_view name, std::string_view joint) {
    return ' ' + in_single_quotes(fmt::format("{}{}{}[{}]{}", option.repeats ? "*" : "", name,
                                              option.takes_value() ? joint : "",
                                              escaped(option.help, "[]:\\$"), value));
  };
  return spec(fmt::format("--{}", option.name), "=") +
         (option.letter != 0 ? spec(std::string{'-', option.letter}, "+") : "");
}

}  // namespace

std::string bash_completion() {
  std::string values;
  for (const OptionSpec& option : listed_options()) {
    if (!option.takes_value()) continue;
    values += fmt::format("    --{}{}) {};;\n", option.name,
                          option.letter != 0 ? fmt::format("|-{}", option.letter) : "",
                          takes_path(option) ? "return " : fmt::format("words='{}' ", choices_of(option)));
  }
  std::string options;
  std::string names;
  for (const CommandSpec* command : all_commands()) {
    names += fmt::format("|'{}'", command->name);
    options += fmt::format("        '{}') words='", command->name);
    for (const OptionSpec& option : listed_options()) {
      if ((option.scope & command->scope) != 0) options += fmt::format("--{} ", option.name);
    }
    options += "' ;;\n";
  }
  return fmt::format(R"sh(_bitsieve() {{
  local word command='' words='' current=$2 previous=$3
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD-2]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case ${{command:+$command }}$word in bloom{}) command=${{command:+$command }}$word ;; esac
  done
  case $previous in
{}    occurs) words='{}' ;;
    *)
      [[ $command && $command != bloom && $current != -* ]] && return
      case $command in
{}        bloom) words='{} --help' ;;
        *) words='{} --help --version' ;;
      esac
      ;;
  esac
  compopt +o default 2>/dev/null || true
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _bitsieve bitsieve
)sh",
                     names, values, usual_times, options, command_words(true), command_words(false));
}

std::string zsh_completion() {
  std::string plain_commands = " 'bloom:Bloom filters'";
  std::string filter_commands;
  std::string cases;
  for (const CommandSpec* command : all_commands()) {
    (is_filter_command(*command) ? filter_commands : plain_commands) +=
        ' ' + in_single_quotes(fmt::format("{}:{}", last_word(*command), command->summary));
    cases += fmt::format("  ('{}') _arguments -s -S", command->name);
    for (const OptionSpec& option : listed_options()) {
      if ((option.scope & command->scope) != 0) cases += zsh_option(option);
    }
    if (command->lead == Lead::times) cases += fmt::format(" '1:how often:({})'", usual_times);
    cases += " '*:file:_files' ;;\n";
  }
  return fmt::format(R"sh(#compdef bitsieve
local command
local -a commands=({})
if [[ $words[2] == bloom ]] && ((CURRENT > 2)); then
  commands=({})
  command='bloom '
  shift words
  ((CURRENT--))
fi
if ((CURRENT == 2)); then
  _describe command commands
  return
fi
command+=$words[2]
shift words
((CURRENT--))
case $command in
{}esac
)sh",
                     plain_commands, filter_commands, cases);
}

std::string fish_completion() {
  const auto quoted = [](std::string_view text) { return fmt::format("'{}'", escaped(text, "'\\")); };
  std::string script = "complete -c bitsieve -f -n __fish_use_subcommand -a bloom -d 'Bloom filters'\n";
  const std::string after_bloom = fmt::format(
      "__fish_seen_subcommand_from bloom; and not __fish_seen_subcommand_from {}", command_words(true));
  for (const CommandSpec* command : all_commands()) {
    script += fmt::format("complete -c bitsieve -f -n {} -a {} -d {}\n",
                          is_filter_command(*command) ? quoted(after_bloom) : "__fish_use_subcommand",
                          last_word(*command), quoted(command->summary));
  }
  for (const OptionSpec& option : listed_options()) {
    std::string takers;
    for (const CommandSpec* command : all_commands()) {
      if ((option.scope & command->scope) != 0) takers += fmt::format(" {}", last_word(*command));
    }
    script += fmt::format("complete -c bitsieve -n '__fish_seen_subcommand_from{}' -l {} -d {}", takers,
                          option.name, quoted(option.help));
    if (option.letter != 0) script += fmt::format(" -s {}", option.letter);
    if (option.takes_value())
      script += takes_path(option) ? " -r" : fmt::format(" -x -a '{}'", choices_of(option));
    script += '\n';
  }
  return script;
}

}  // namespace bitsieve::cli
