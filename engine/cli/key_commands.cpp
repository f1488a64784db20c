#include <array>

#include "engine/cli/commands.hpp"

namespace bitsieve::cli {
namespace {

template <auto Job>
Stats run_on_keys(const Call& call) {
  return Job(call.inputs(), call.output(), call.options);
}

constexpr std::array key_specs{
    CommandSpec{
        .name = "intersect",
        .scope = scope::plain_sets,
        .operands = "A B...",
        .summary = "prints the keys in every input",
        .details = "",
        .examples = "# The IDs in both files\n"
                    "bitsieve intersect -t int monday.txt tuesday.txt\n"
                    "# How many addresses came every day, within 1 GiB\n"
                    "bitsieve intersect -t ipv4 -c --memory 1G day*.txt\n",
        .min_inputs = 2,
        .run = run_on_keys<intersect>,
    },
    CommandSpec{
        .name = "union",
        .scope = scope::plain_sets,
        .operands = "[A...]",
        .summary = "prints the keys in any input",
        .details = "",
        .examples = "# Sort a file and remove its repeats, in place\n"
                    "bitsieve union -t int ids.txt -o ids.txt\n"
                    "# Keep a set of IDs, in Roaring's format\n"
                    "bitsieve union monday.txt tuesday.txt -o ids.roaring\n"
                    "# The number of distinct values in a column\n"
                    "bitsieve union -c customers.csv -f email\n",
        .run = run_on_keys<unite>,
    },
    CommandSpec{
        .name = "diff",
        .scope = scope::plain_sets,
        .operands = "A B...",
        .summary = "prints the keys of A that are in none of the others",
        .details = "",
        .examples = "# The IDs never seen before\n"
                    "bitsieve diff -t int today.txt history/*.txt -o new.txt\n",
        .min_inputs = 2,
        .run = run_on_keys<diff>,
    },
    CommandSpec{
        .name = "occurs",
        .scope = scope::occurs,
        .operands = "WHEN [A...]",
        .summary = "prints the keys that occur so many times over all inputs",
        .details = "WHEN is once, twice, N, N+ (N or more) or N-M (from N to M).\n",
        .examples = "# The values that occur exactly once\n"
                    "bitsieve occurs once -t int values.txt\n"
                    "# The addresses that are in at least three of the files\n"
                    "bitsieve occurs 3+ --per-file -t ipv4 day*.txt\n",
        .lead = Lead::times,
        .run =
            [](const Call& call) { return occurs(call.times, call.inputs(), call.output(), call.options); },
    },
    CommandSpec{
        .name = "count",
        .scope = scope::count,
        .operands = "[A...]",
        .summary = "prints every key after its count and a TAB",
        .details = "",
        .examples = "# The ten busiest addresses of a log\n"
                    "bitsieve count access.log -d space -f 1 --top 10\n",
        .run = run_on_keys<count>,
    },
    CommandSpec{
        .name = "compare",
        .scope = scope::plain_sets,
        .operands = "A B",
        .summary = "prints every key after <, > or = and a TAB",
        .details = "< is only in A, > is only in B, = is in both. With -c, prints the three totals.\n",
        .examples = "# How many IDs were lost, gained and kept\n"
                    "bitsieve compare -t int -c before.txt after.txt\n",
        .min_inputs = 2,
        .max_inputs = 2,
        .run =
            [](const Call& call) {
              return compare(call.inputs()[0], call.inputs()[1], call.output(), call.options);
            },
    },
};

}  // namespace

std::span<const CommandSpec> key_commands() { return key_specs; }

}  // namespace bitsieve::cli
