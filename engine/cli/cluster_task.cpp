#include "engine/cli/cluster_task.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bitsieve/exchange.hpp"
#include "engine/cli/commands.hpp"

namespace bitsieve::cli {
namespace {

using exchange::Question;
using Task = nlohmann::json;

Question question_of(std::string_view command) {
  constexpr std::array names{"intersect", "union", "diff", "occurs", "count", "compare", "bloom build"};
  const auto* const found = std::ranges::find(names, command);
  if (found == names.end())
    throw BadArgument(
        fmt::format("{} does not run on a cluster; the key commands and bloom build do", command));
  return static_cast<Question>(found - names.begin());
}

void print_survey(const exchange::Whole& whole) {
  const exchange::Survey survey = exchange::survey(whole);
  Task report{{"inputs", Task::array()},
              {"format", name_of(whole.output.format)},
              {"filter_bytes", survey.filter_bytes},
              {"needs_merge", survey.needs_merge},
              {"count_only", whole.options.count_only},
              {"top", whole.options.top.value_or(Options::top_all)},
              {"max_shares", exchange::max_shares},
              {"max_partitions", exchange::max_partitions}};
  auto input = whole.inputs.begin();
  for (const auto& [bytes, stamp, divisible] : survey.inputs) {
    report["inputs"].push_back(
        {{"name", printable(input++->name)}, {"bytes", bytes}, {"stamp", stamp}, {"divisible", divisible}});
  }
  Writer(Output::standard_output()).write(report.dump());
}

std::vector<Input> numbered_parts(const std::filesystem::path& folder, std::size_t count) {
  std::vector<Input> parts;
  while (parts.size() < count) parts.push_back(Input::file(folder / std::to_string(parts.size())));
  return parts;
}

}  // namespace

std::optional<Stats> run_cluster_task(const Call& call, std::string_view task) try {
  const Task given = Task::parse(task);
  exchange::Whole whole{
      question_of(call.command->name), call.times, call.recipe, call.inputs(), call.output(), call.options};
  if (!whole.options.memory) whole.options.memory = given.at("memory").get<std::uint64_t>();
  if (!whole.options.threads) whole.options.threads = given.at("threads").get<unsigned>();

  if (given.contains("strict")) whole.options.skip_invalid = false;

  const Task& step = given.at("step");
  if (step == "map") {
    const exchange::Share share{given.at("number"), given.at("input"), given.at("begin"), given.at("end"),
                                given.at("stamp")};
    return exchange::map(whole, share, given.at("partitions"), Output::standard_output());
  }
  if (step == "reduce") return exchange::reduce(whole, Input::standard_input());
  if (step == "merge")
    return exchange::merge(
        whole,
        numbered_parts(
            std::filesystem::path(whole.output.name).replace_filename(given.at("folder").get<std::string>()),
            given.at("parts")),
        given.at("keys"));
  if (step != "survey") throw BadArgument("--task names no step");
  print_survey(whole);
  return std::nullopt;
} catch (const Task::exception& error) {
  throw BadArgument(fmt::format("--task is only for bitsieve-spark: {}", printable(error.what())));
}

}  // namespace bitsieve::cli
