#include <array>

#include "engine/cli/commands.hpp"

namespace bitsieve::cli {
namespace {

template <auto Job>
Stats run_with_lists(const Call& call) {
  const std::vector<Input> inputs = call.inputs();
  return Job(inputs.front(), {inputs.begin() + 1, inputs.end()}, call.output(), call.options);
}

constexpr std::array row_specs{
    CommandSpec{
        .name = "dedup",
        .scope = scope::rows,
        .operands = "[A...]",
        .summary = "prints the first row of each key",
        .details = "A table's rows without a key are all printed.\n",
        .examples = "# Remove repeated lines, within 512 MiB however many there are\n"
                    "bitsieve dedup --memory 512M urls.txt.gz -o unique.txt.gz\n"
                    "# One row for each address\n"
                    "bitsieve dedup customers.csv -f email --trim -i\n",
        .run = [](const Call& call) { return dedup(call.inputs(), call.output(), call.options); },
    },
    CommandSpec{
        .name = "keep",
        .scope = scope::rows,
        .operands = "A LIST...",
        .summary = "prints the rows of A whose key is in any LIST",
        .details = "Repeats are printed too. The lists are read first.\n",
        .examples = "# The log lines of some addresses\n"
                    "bitsieve keep -t ipv4 access.log day1.txt -d space --left-field 1\n",
        .min_inputs = 2,
        .run = run_with_lists<keep>,
    },
    CommandSpec{
        .name = "drop",
        .scope = scope::rows,
        .operands = "A LIST...",
        .summary = "prints the rows of A whose key is in no LIST",
        .details = "Repeats and rows without a key are printed too. The lists are read first.\n",
        .examples = "# The customers who have not opted out\n"
                    "bitsieve drop customers.csv optout.txt --left-field email --trim -i\n",
        .min_inputs = 2,
        .run = run_with_lists<drop>,
    },
};

}  // namespace

std::span<const CommandSpec> row_commands() { return row_specs; }

}  // namespace bitsieve::cli
