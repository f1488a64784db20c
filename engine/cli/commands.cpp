#include "engine/cli/commands.hpp"

#include <fmt/format.h>

#include <array>

#include "engine/cli/values.hpp"

namespace bitsieve::cli {
namespace {

template <auto Job>
Stats run(const Call& call, const std::vector<Input>& inputs, const Output& output) {
  return Job(inputs, output, call.options);
}

constexpr std::array commands{
    CommandSpec{
        .name = "intersect",
        .operands = "A B...",
        .summary = "keys in every input",
        .details = "",
        .examples = "# The IDs in both files\n"
                    "bitsieve intersect -t int monday.txt tuesday.txt\n"
                    "# How many addresses came every day, within 1 GiB\n"
                    "bitsieve intersect -t ipv4 -c --memory 1G day*.txt\n",
        .min_inputs = 2,
        .run = run<intersect>,
    },
    CommandSpec{
        .name = "union",
        .operands = "[A...]",
        .summary = "keys in any input",
        .details = "",
        .examples = "# Sort a file and remove its repeats, in place\n"
                    "bitsieve union -t int ids.txt -o ids.txt\n"
                    "# The number of distinct values in a column\n"
                    "cut -f2 events.tsv | bitsieve union -t int -c\n",
        .run = run<unite>,
    },
    CommandSpec{
        .name = "diff",
        .operands = "A B...",
        .summary = "keys of A that are in none of the others",
        .details = "",
        .examples = "# The IDs never seen before\n"
                    "bitsieve diff -t int today.txt history/*.txt -o new.txt\n",
        .min_inputs = 2,
        .run = run<diff>,
    },
    CommandSpec{
        .name = "occurs",
        .operands = "WHEN [A...]",
        .summary = "keys that occur so many times over all inputs",
        .details = "WHEN is once, twice, N, N+ (N or more) or N-M (from N to M).\n",
        .examples = "# The values that occur exactly once\n"
                    "bitsieve occurs once -t int values.txt\n"
                    "# The addresses that are in at least three of the files\n"
                    "bitsieve occurs 3+ --per-file -t ipv4 day*.txt\n",
        .takes_times = true,
        .run = [](const Call& call, const std::vector<Input>& inputs,
                  const Output& output) { return occurs(call.times, inputs, output, call.options); },
    },
    CommandSpec{
        .name = "count",
        .operands = "[A...]",
        .summary = "every key after its count and a TAB",
        .details = "",
        .examples = "# The ten busiest addresses of a log\n"
                    "cut -d' ' -f1 access.log | bitsieve count -t ipv4 --top 10\n",
        .run = run<count>,
    },
    CommandSpec{
        .name = "compare",
        .operands = "A B",
        .summary = "every key after <, > or = and a TAB",
        .details = "< is only in A, > is only in B, = is in both. With -c, prints the three totals.\n",
        .examples = "# How many IDs were lost, gained and kept\n"
                    "bitsieve compare -t int -c before.txt after.txt\n",
        .min_inputs = 2,
        .max_inputs = 2,
        .run = [](const Call& call, const std::vector<Input>& inputs,
                  const Output& output) { return compare(inputs[0], inputs[1], output, call.options); },
    },
};

}  // namespace

std::span<const CommandSpec> command_specs() { return commands; }

const CommandSpec& find_command(std::string_view name) {
  std::vector<std::string> names;
  for (const CommandSpec& command : commands) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  throw BadArgument(fmt::format("unknown command '{}'{}", printable(name), suggest(name, names)));
}

}  // namespace bitsieve::cli
