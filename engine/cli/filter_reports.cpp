#include "engine/cli/filter_reports.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "bitsieve/error.hpp"
#include "engine/cli/chart.hpp"
#include "engine/cli/figures.hpp"

namespace bitsieve::cli {
namespace {

using Json = nlohmann::ordered_json;

Json shape_json(const FilterShape& shape) {
  return {{"kind", name_of(shape.kind)}, {"bits", shape.bits},     {"bytes", shape.bytes()},
          {"hashes", shape.hashes()},    {"probes", shape.probes}, {"capacity", shape.capacity},
          {"promised_rate", shape.rate}};
}

std::string rate_in_words(double rate) {
  if (rate < 1e-18 || rate > 0.5) return fmt::format("{:.3g}", rate);
  return fmt::format("{:.3g} (1 in {})", rate,
                     fmt::group_digits(static_cast<std::uint64_t>(std::llround(1 / rate))));
}

/// The chosen number of probes, and some that show what fewer and more would do.
std::set<unsigned> probes_to_plot(const FilterShape& chosen) {
  const unsigned probes = chosen.probes;
  if (chosen.kind == FilterKind::parquet) return {probes};
  if (chosen.kind == FilterKind::blocked) return {std::max(probes - 1, 1U), probes, probes + 1, probes + 2};
  return {std::max(probes / 4, 1U), std::max(probes / 2, 1U), probes, 2 * probes, probes < 4 ? 8 : probes};
}

}  // namespace

std::string info_text(const Filter& filter) {
  const FilterShape& shape = filter.shape();
  const FilterFill fill = filter.fill();
  return fmt::format(
      "kind:            {}\n"
      "key type:        {}\n"
      "size:            {} ({} bits)\n"
      "hashes:          {}\n"
      "capacity:        {}\n"
      "estimated keys:  {}\n"
      "promised rate:   {}\n"
      "present rate:    {}\n",
      name_of(shape.kind),
      fmt::format("{}{}{}", name_of(filter.key_type()), filter.matching().trim ? ", with --trim" : "",
                  filter.matching().ignore_case ? ", with --ignore-case" : ""),
      in_units(shape.bytes()), fmt::group_digits(shape.bits), shape.hashes(),
      fmt::group_digits(shape.capacity), fmt::group_digits(fill.estimated_keys), rate_in_words(shape.rate),
      rate_in_words(fill.present_rate));
}

std::string info_json(const Filter& filter) {
  const FilterFill fill = filter.fill();
  Json json = shape_json(filter.shape());
  json.update({{"key_type", name_of(filter.key_type())},
               {"trim", filter.matching().trim},
               {"ignore_case", filter.matching().ignore_case},
               {"estimated_keys", fill.estimated_keys},
               {"present_rate", fill.present_rate}});
  return json.dump(2) + '\n';
}

std::vector<FilterShape> plan_each_kind(const FilterRecipe& recipe) {
  if (recipe.kind) return {plan_filter(*recipe.kind, recipe.size)};
  std::vector<FilterShape> shapes;
  for (const FilterKind kind : {FilterKind::blocked, FilterKind::classic, FilterKind::counting}) {
    try {
      shapes.push_back(plan_filter(kind, recipe.size));
    } catch (const BadArgument&) {
      // The classic kind takes every option and the fewest bits, so its refusal is the one that matters.
      if (kind == FilterKind::classic) throw;
    }
  }
  return shapes;
}

std::string plan_text(std::span<const FilterShape> shapes) {
  constexpr std::string_view row = "{:<10}{:>12}{:>20}{:>12}{:>8}  {}\n";
  std::string text = fmt::format("For {}:\n", counted(shapes.front().capacity, "key"));
  text += fmt::format(row, "kind", "size", "bits", "bits a key", "hashes", "predicted rate");
  for (const FilterShape& shape : shapes) {
    text += fmt::format(row, name_of(shape.kind), in_units(shape.bytes()), shape.bits,
                        fmt::format("{:.1f}", shape.bits_a_key()), shape.hashes(),
                        rate_in_words(predicted_rate(shape, shape.capacity)));
  }
  return text;
}

std::string plan_json(std::span<const FilterShape> shapes) {
  Json json = Json::array();
  for (const FilterShape& shape : shapes)
    json.emplace_back(shape_json(shape))["predicted_rate"] = predicted_rate(shape, shape.capacity);
  return json.dump(2) + '\n';
}

std::string plan_svg(const FilterShape& chosen) {
  const double rate = predicted_rate(chosen, chosen.capacity);
  const ByteUnit unit = unit_for(chosen.bytes());
  const auto size_of = [&](const FilterShape& shape) {
    return static_cast<double>(shape.bytes()) / unit.bytes;
  };
  Chart chart{
      .title = fmt::format("A {} Bloom filter for {}", name_of(chosen.kind), counted(chosen.capacity, "key")),
      .x_label = fmt::format("Size in {}", unit.name),
      .x_most = 2 * size_of(chosen),
      .least_rate = rate / 300};
  for (const unsigned probes : probes_to_plot(chosen)) {
    constexpr std::uint64_t steps = 200;
    FilterShape shape = chosen;
    shape.probes = probes;
    Series& series = chart.series.emplace_back(
        Series{.label = fmt::format("{} hash{}", shape.hashes(), shape.hashes() == 1 ? "" : "es")});
    for (std::uint64_t step = 1; step <= steps; ++step) {
      shape.bits = std::max<std::uint64_t>(chosen.bits * step / (steps / 2) / 256, 1) * 256;
      series.line.push_back({.x = size_of(shape), .rate = predicted_rate(shape, shape.capacity)});
    }
  }
  chart.mark = Mark{
      .at = {.x = size_of(chosen), .rate = rate},
      .label = fmt::format("{}, {} hashes, rate {:.2g}", in_units(chosen.bytes()), chosen.hashes(), rate)};
  return to_svg(chart);
}

}  // namespace bitsieve::cli
