#include <unistd.h>

#include <array>

#include "engine/cli/commands.hpp"
#include "engine/cli/filter_reports.hpp"

namespace bitsieve::cli {
namespace {

Output filter_output(const Call& call) {
  if (!call.output_name) throw BadArgument("name the filter to write with -o FILE");
  if (call.output_name == "-" && isatty(STDOUT_FILENO) != 0)
    throw BadArgument("a filter is binary, and is not written to a terminal");
  return call.output();
}

const std::string& changed_filter(const Call& call) {
  if (call.filter == "-") throw BadArgument("the filter to change must be a file, not standard input");
  return call.filter;
}

Stats write_text(Writer& writer, std::string_view text) {
  writer.write(text);
  writer.commit();
  return {};
}

Output for_report(Output output) {
  if (output.format != SetFormat::text)
    throw BadArgument("the output's name promises a stored set, and this command writes text");
  return output;
}

/// For a command that reads a filter and writes text.
Output output_beside_filter(const Call& call) {
  if (call.output_name && would_replace(*call.output_name, call.filter))
    throw BadArgument("-o would overwrite the filter; give the output a file of its own");
  return call.output();
}

Stats check(const Call& call) {
  const Input filter = input_named(call.filter);
  if (!call.recipe.kind)
    return check_filter(filter, call.inputs(), output_beside_filter(call), call.verdict, call.options);
  if (call.recipe.kind != FilterKind::parquet)
    throw BadArgument("the filter records its kind; only --kind parquet is for check");
  return check_parquet_filter(filter, call.inputs(), output_beside_filter(call), call.verdict, call.options);
}

Stats info(const Call& call) {
  Writer output(for_report(output_beside_filter(call)));
  const Filter filter = load_filter(input_named(call.filter), call.options);
  return write_text(output, call.json ? info_json(filter) : info_text(filter));
}

Stats plan(const Call& call) {
  if (!call.recipe.size.capacity) throw BadArgument("say how many keys to plan for, as in -n 1000000");
  const std::vector<FilterShape> shapes = plan_each_kind(call.recipe);
  Writer output(for_report(call.output()));
  if (call.plot) {
    const std::filesystem::path extension = std::filesystem::path(*call.plot).extension();
    if (!extension.empty() && extension != ".svg" && extension != ".SVG")
      throw BadArgument("--plot draws SVG; end its file's name in .svg");
    if (call.output_name && would_replace(*call.output_name, *call.plot))
      throw BadArgument("-o and --plot name the same file");
    if (is_standard_output(*call.plot) && is_standard_output(call.output_name.value_or("-")))
      throw BadArgument("the plot and the table cannot share standard output; give the table a file with -o");
    Writer plot(output_named(*call.plot));
    write_text(plot, plan_svg(shapes.front()));
  }
  return write_text(output, call.json ? plan_json(shapes) : plan_text(shapes));
}

constexpr std::array filter_specs{
    CommandSpec{
        .name = "bloom build",
        .scope = scope::build,
        .operands = "[KEYS...] -o F",
        .summary = "writes a Bloom filter of the keys",
        .details = "Without -n, it is sized for the distinct keys of the input.\n",
        .examples = "# A filter that is wrong about 1 in 1,000 of the addresses that it lacks\n"
                    "bitsieve bloom build emails.txt -p 0.001 -o emails.bloom\n"
                    "# One with room to grow, from which keys can be removed\n"
                    "bitsieve bloom build -t int --kind counting -n 1e6 ids.txt -o ids.bloom\n",
        .run =
            [](const Call& call) {
              return build_filter(call.inputs(), filter_output(call), call.recipe, call.options);
            },
    },
    CommandSpec{
        .name = "bloom check",
        .scope = scope::check,
        .operands = "F [ROWS...]",
        .summary = "prints the rows that may be in F",
        .details =
            "Rows keep their order and their bytes, and those from a pipe are answered as they come.\n",
        .examples = "# The addresses that are surely new\n"
                    "bitsieve bloom check --absent emails.bloom signups.txt\n",
        .lead = Lead::filter,
        .run = check,
    },
    CommandSpec{
        .name = "bloom add",
        .scope = scope::change,
        .operands = "F [KEYS...]",
        .summary = "adds keys to F",
        .details = "F is locked, and replaced whole or not at all.\n",
        .examples = "bitsieve bloom add emails.bloom signups.txt\n",
        .lead = Lead::filter,
        .run =
            [](const Call& call) { return add_to_filter(changed_filter(call), call.inputs(), call.options); },
    },
    CommandSpec{
        .name = "bloom remove",
        .scope = scope::change,
        .operands = "F [KEYS...]",
        .summary = "removes keys from a counting filter",
        .details = "Remove only keys that were added: removing another can make F lose keys that it holds.\n",
        .examples = "head -1 ids.txt | bitsieve bloom remove ids.bloom\n",
        .lead = Lead::filter,
        .run =
            [](const Call& call) {
              return remove_from_filter(changed_filter(call), call.inputs(), call.options);
            },
    },
    CommandSpec{
        .name = "bloom merge",
        .scope = scope::merge,
        .operands = "F G... -o H",
        .summary = "writes the union of filters of one shape",
        .details = "",
        .examples = "bitsieve bloom build --like emails.bloom signups.txt -o new.bloom\n"
                    "bitsieve bloom merge emails.bloom new.bloom -o all.bloom\n",
        .min_inputs = 2,
        .run =
            [](const Call& call) { return merge_filters(call.inputs(), filter_output(call), call.options); },
    },
    CommandSpec{
        .name = "bloom info",
        .scope = scope::info,
        .operands = "F",
        .summary = "checks F, and prints its shape and how full it is",
        .details = "",
        .examples = "bitsieve bloom info --json emails.bloom\n",
        .lead = Lead::filter,
        .min_inputs = 0,
        .max_inputs = 0,
        .run = info,
    },
    CommandSpec{
        .name = "bloom plan",
        .scope = scope::plan,
        .operands = "-n N",
        .summary = "prints each kind's size for a rate, or rate for a size",
        .details = "",
        .examples = "bitsieve bloom plan -n 600000000 -p 0.1% --plot plan.svg\n",
        .min_inputs = 0,
        .max_inputs = 0,
        .run = plan,
    },
};

}  // namespace

std::span<const CommandSpec> filter_commands() { return filter_specs; }

}  // namespace bitsieve::cli
