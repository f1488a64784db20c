#include "engine/pipeline/filter/filter_design.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"
#include "engine/formats/input_kinds.hpp"
#include "engine/pipeline/budget.hpp"
#include "engine/pipeline/job_checks.hpp"
#include "engine/structures/filter_internals.hpp"

namespace bitsieve {

std::function<void()> stop_check(const Options& options) {
  return [stop = options.stop] {
    if (stop.stop_requested()) throw Cancelled();
  };
}

Options agreed_options(const FilterReader& filter, std::string_view name, const std::vector<Input>& inputs,
                       Options options) {
  const KeyType type = filter.key_type();
  const TextMatching matching = filter.matching();
  if (type == KeyType::floating)
    throw BadInput(printable(name) + " holds floating-point keys, which only the library's classes take");
  if (options.type.value_or(type) != type)
    throw BadArgument(fmt::format("{} holds {} keys; leave out -t", printable(name), name_of(type)));
  if ((options.trim && !matching.trim) || (options.ignore_case && !matching.ignore_case)) {
    const std::string_view option = options.trim && !matching.trim ? "--trim" : "--ignore-case";
    throw BadArgument(fmt::format("{} was built without {}; leave it out, or build the filter with it",
                                  printable(name), option));
  }
  options.type = type;
  options.trim = matching.trim;
  options.ignore_case = matching.ignore_case;
  check_reading(inputs, options, type);
  return options;
}

void check_filter_options(const Options& options, const Output& output, bool lists_rows) {
  require_no_stored_output(output);
  if (options.per_file || options.top) throw BadArgument("--per-file and --top do not apply to filters");
  if (options.count_only && !lists_rows) throw BadArgument("-c applies only to a command that lists results");
}

detail::KeyCells fields_of(const std::vector<Input>& inputs) {
  return {.count = static_cast<std::uint32_t>(std::max<std::size_t>(most_fields(inputs), 1))};
}

Filter FilterDesign::make(const FilterShape& planned) const {
  Filter filter(hashing.type, planned, hashing.matching);
  FilterInternals::set_origin(filter, detail::KeyCells{.count = static_cast<std::uint32_t>(hashing.fields)});
  return filter;
}

void FilterDesign::hold_to_model(JobFrame& frame) const {
  if (model) frame.compare_with_filter(*model, {.count = static_cast<std::uint32_t>(hashing.fields)});
}

FilterDesign design_filter(const FilterRecipe& recipe, const std::vector<Input>& inputs,
                           const Options& options) {
  const auto& [capacity, rate, bits, hashes] = recipe.size;
  if (recipe.like) {
    if (recipe.kind || capacity || rate || bits || hashes)
      throw BadArgument("--like takes the whole shape from its filter; leave out the other sizing options");
    const FilterReader model(*recipe.like, stop_check(options));
    const detail::KeyCells cells = model.cells();
    const bool takes_its_fields = most_fields(inputs) == 0 && cells.fields() > 1;
    return {.options = agreed_options(model, recipe.like->name, inputs, options),
            .shape = model.shape(),
            .hashing = {.type = model.key_type(),
                        .matching = model.matching(),
                        .fields = (takes_its_fields ? cells : fields_of(inputs)).count},
            .model = takes_its_fields ? std::optional(recipe.like->name) : std::nullopt};
  }
  Options typed = options;
  const KeyType type = typed.type.emplace(key_type_for(options, inputs, Output::none()));
  check_reading(inputs, options, type);
  const bool known = bits ? rate.has_value() : capacity.has_value();
  // Planned either way, so that a wrong size is refused before the inputs are read.
  const FilterShape shape = plan_filter(recipe.kind.value_or(FilterKind::blocked),
                                        {known ? capacity : capacity.value_or(0), rate, bits, hashes});
  FilterInternals::check_key_type(type, shape.kind);
  if (bits && !known) check_filter_fits(shape.bytes(), Output::none(), options);
  const bool parquet = shape.kind == FilterKind::parquet;
  return {.options = typed,
          .shape = known ? std::optional(shape) : std::nullopt,
          .hashing = {.type = type,
                      .matching = matching_of(typed),
                      .parquet = parquet,
                      .fields = parquet ? 1 : fields_of(inputs).count}};
}

}  // namespace bitsieve
