#include "engine/cli/call.hpp"

#include <fmt/format.h>
#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "engine/cli/commands.hpp"
#include "engine/cli/options.hpp"
#include "engine/cli/values.hpp"

namespace bitsieve::cli {
namespace {

constexpr int operand_code = 1;
constexpr int first_long_code = 256;

/// The table of options in the forms that getopt_long takes.
struct GetoptTables {
  GetoptTables() {
    for (const OptionSpec& spec : option_specs()) {
      const int code = first_long_code + static_cast<int>(long_options.size());
      long_options.push_back(
          {spec.name, spec.takes_value() ? required_argument : no_argument, nullptr, code});
      if (spec.letter != 0) short_options += fmt::format("{}{}", spec.letter, spec.takes_value() ? ":" : "");
    }
    long_options.push_back({});
  }

  std::string short_options = "-:";  // Operands stay in place, and a missing value has a code of its own.
  std::vector<option> long_options;
};

const OptionSpec* find_option(int code) {
  if (code >= first_long_code) return &option_specs()[static_cast<std::size_t>(code - first_long_code)];
  const auto found = std::ranges::find(option_specs(), code, &OptionSpec::letter);
  return code == 0 || found == option_specs().end() ? nullptr : &*found;
}

[[noreturn]] void refuse_unknown_option(std::string_view typed) {
  std::vector<std::string> names;
  for (const OptionSpec& spec : option_specs()) names.push_back(fmt::format("--{}", spec.name));
  throw BadArgument(fmt::format("unknown option '{}'{}", printable(typed),
                                typed.starts_with("--") ? suggest(typed, names) : ""));
}

/// The option that getopt_long has just read, starting in `word`.
const OptionSpec& recognise(int code, std::string_view word) {
  const bool is_long = word.starts_with("--");
  const std::string_view typed = word.substr(0, word.find('='));
  const OptionSpec* const spec = find_option(code == '?' || code == ':' ? optopt : code);
  if (spec == nullptr)
    refuse_unknown_option(is_long ? std::string(typed) : fmt::format("-{}", static_cast<char>(optopt)));
  // An abbreviation that works today could mean something else in the next release.
  if (is_long && typed.substr(2) != spec->name) refuse_unknown_option(typed);
  if (code == ':')
    throw BadArgument(fmt::format("--{} needs a value: --{} {}", spec->name, spec->name, spec->value));
  if (code == '?') throw BadArgument(fmt::format("--{} takes no value", spec->name));
  return *spec;
}

void take_operand(std::string_view word, Call& call) {
  if (call.command != nullptr) {
    call.files.emplace_back(word);
  } else if (word == "help") {
    call.help = true;
  } else if (word == "bloom" && !call.bloom) {
    call.bloom = true;
  } else {
    call.command = &find_command(fmt::format("{}{}", call.bloom ? "bloom " : "", word));
  }
}

using GivenOptions = std::map<std::string_view, std::string_view>;

void settle_operands(const CommandSpec& command, Call& call) {
  const std::string usage = fmt::format("the form is: bitsieve {} {}", command.name, command.operands);
  if (command.lead != Lead::nothing) {
    if (call.files.empty())
      throw BadArgument(
          fmt::format("{} is missing; {}", command.lead == Lead::times ? "how often" : "the filter", usage));
    if (command.lead == Lead::times) call.times = parse_times(call.files.front());
    if (command.lead == Lead::filter) call.filter = call.files.front();
    call.files.erase(call.files.begin());
  }
  if (call.files.empty() && command.min_inputs == 1) call.files.emplace_back("-");
  if (call.files.size() < command.min_inputs) throw BadArgument("at least two inputs are needed; " + usage);
  if (call.files.size() > command.max_inputs) {
    throw BadArgument(
        fmt::format("'{}' is one operand too many; {}", printable(call.files[command.max_inputs]), usage));
  }
  const bool filter_on_stdin =
      call.filter == "-" ||
      (call.recipe.like && std::holds_alternative<Input::Descriptor>(call.recipe.like->source));
  if (filter_on_stdin && std::ranges::contains(call.files, "-"))
    throw BadArgument("the filter and the keys cannot both come from standard input");
}

void check_options(const CommandSpec& command, const GivenOptions& given, const Call& call) {
  for (const OptionSpec& spec : option_specs()) {
    if (!given.contains(spec.name)) continue;
    if ((spec.scope & command.scope) == 0)
      throw BadArgument(fmt::format("--{} does not apply to {}", spec.name, command.name));
    if (std::string_view(spec.name).starts_with("right-") && call.files.size() == 1) {
      throw BadArgument(
          fmt::format("--{} applies to the inputs after the first, and there are none", spec.name));
    }
  }
  for (const std::string name : {"field", "delimiter", "encoding", "from"}) {
    if (given.contains(name) && given.contains("left-" + name) &&
        (given.contains("right-" + name) || call.files.size() == 1))
      throw BadArgument(fmt::format("--{} is left with no input to apply to; leave it out", name));
  }
  if (call.every.header && call.every.fields.empty() &&
      call.left.fields.empty() != call.right.fields.empty()) {
    throw BadArgument(
        "--header would apply to every input, and only one side has a field; say whose header it is, with "
        "--left-header or --right-header");
  }
  if (given.contains("quotes") && given.contains("no-quotes"))
    throw BadArgument("--quotes and --no-quotes contradict each other");
}

}  // namespace

void parse_call(std::span<char*> arguments, Call& call) {
  const GetoptTables tables;
  GivenOptions given;
  optind = 1;
  while (static_cast<std::size_t>(optind) < arguments.size()) {
    const std::string_view word = arguments[static_cast<std::size_t>(optind)];
    const int code = getopt_long(static_cast<int>(arguments.size()), arguments.data(),
                                 tables.short_options.c_str(), tables.long_options.data(), nullptr);
    if (code == -1) break;
    if (code == operand_code) {
      take_operand(optarg, call);
      continue;
    }
    const OptionSpec& spec = recognise(code, word);
    const std::string_view value = spec.takes_value() ? optarg : "";
    if (spec.takes_value() && value.empty())
      throw BadArgument(fmt::format("--{} got an empty value", spec.name));
    if (given.emplace(spec.name, value).first->second != value && !spec.repeats)
      throw BadArgument(fmt::format("--{} is given twice, with different values", spec.name));
    spec.apply(call, value);
  }
  for (const char* word : arguments.subspan(std::min(static_cast<std::size_t>(optind), arguments.size())))
    take_operand(word, call);
  if (call.help || call.about != nullptr) return;
  if (call.command == nullptr)
    throw BadArgument(call.bloom ? "name a command, such as bloom build"
                                 : "name a command, such as intersect");
  settle_operands(*call.command, call);
  check_options(*call.command, given, call);
}

Output Call::output() const {
  Output output = output_named(output_name.value_or("-"));
  output.format = to.value_or(output.format);
  if (output.format != SetFormat::text && output_name.value_or("-") == "-" && isatty(STDOUT_FILENO) != 0)
    throw BadArgument("a stored set is binary, and is not written to a terminal; name a file with -o");
  return output;
}

std::vector<Input> Call::inputs() const {
  std::vector<Input> all;
  all.reserve(files.size());
  for (const std::string& file : files) {
    Input& input = all.emplace_back(input_named(file));
    input.format = (all.size() == 1 ? left : right).from.value_or(every.from.value_or(input.format));
  }
  // Plain settings pass over stored sets, unless there is nothing else, which the job then refuses.
  const bool any_text = std::ranges::contains(all, SetFormat::text, &Input::format);
  const InputSettings none;
  for (Input& input : all) {
    const InputSettings& side = &input == all.data() ? left : right;
    const InputSettings& plain = input.format == SetFormat::text || !any_text ? every : none;
    input.header = side.header || plain.header;
    input.encoding = side.encoding.empty() ? plain.encoding : side.encoding;
    input.fields = side.fields.empty() ? plain.fields : side.fields;
    input.delimiter = side.delimiter;
  }
  // A plain delimiter passes over lists, unless there is no table, which the job then refuses.
  const auto has_cells = [](const Input& input) { return input.csv || !input.fields.empty(); };
  const bool any_has_cells = std::ranges::any_of(all, has_cells);
  for (Input& input : all) {
    if (!input.delimiter && (has_cells(input) || !any_has_cells)) input.delimiter = every.delimiter;
  }
  return all;
}

}  // namespace bitsieve::cli
