#include "bitsieve/filter_jobs.hpp"

#include <fmt/format.h>

#include "engine/formats/filter_file.hpp"
#include "engine/formats/input_kinds.hpp"
#include "engine/io/file_lock.hpp"
#include "engine/io/links.hpp"
#include "engine/io/replacement_file.hpp"
#include "engine/pipeline/filter/filter_consumers.hpp"
#include "engine/pipeline/filter/filter_design.hpp"
#include "engine/pipeline/filter/filter_loading.hpp"
#include "engine/pipeline/job_checks.hpp"
#include "engine/structures/filter_internals.hpp"
#include "engine/structures/filter_layout.hpp"

namespace bitsieve {
namespace {

namespace fs = std::filesystem;

/// Reads a filter with which the job's inputs will be compared.
Filter read_for(JobFrame& frame, FilterReader& reader, std::string_view name,
                const std::vector<Input>& inputs) {
  Filter filter = reader.read();
  if (const KeyOrigin origin = FilterInternals::origin(filter)) {
    frame.compare_with_filter(name, *origin);
  } else {
    FilterInternals::set_origin(filter, fields_of(inputs));
  }
  return filter;
}

/// Keeps a change that is under way from replacing the output after us, or from being lost to us.
File lock_existing(const Output& output, const Options& options) {
  const auto* const path = std::get_if<fs::path>(&output.target);
  std::error_code absent;
  return path != nullptr && fs::is_regular_file(*path, absent) ? lock_file(*path, stop_check(options))
                                                               : File();
}

/// The most keys that a filter of this shape is likely to have been saved with.
double most_keys_in(const FilterShape& shape) {
  std::uint64_t keys = shape.capacity;
  while (keys < shape.bits && predicted_rate(shape, keys) < overfull_rate(shape)) keys += 1 + (keys / 32);
  return static_cast<double>(keys);
}

Stats change_filter(const fs::path& path, const std::vector<Input>& inputs, const Options& options,
                    bool removing) {
  check_filter_options(options, Output::file(path), false);
  if (!is_replaceable(follow_links(path)))
    throw BadArgument(printable(path.native()) + " cannot be replaced; name the filter's own file");
  const File lock = lock_file(path, stop_check(options));
  FilterReader reader(Input::descriptor(lock.descriptor(), path), stop_check(options));
  const Options agreed = agreed_options(reader, path.native(), inputs, options);
  if (removing && reader.shape().kind != FilterKind::counting) {
    throw BadArgument(
        fmt::format("{} is a {} filter, which cannot forget a key; build one with --kind counting",
                    printable(path.native()), name_of(reader.shape().kind)));
  }
  const Output output = Output::file(path);
  JobFrame frame(inputs, output, options,
                 budget_for(agreed, inputs, output, Plan::aggregate, reader.bytes_needed()));
  return frame.run([&](Stats&) {
    Writer writer(output);
    Filter filter = read_for(frame, reader, path.native(), inputs);
    std::optional<double> most_keys;
    if (removing) {
      remove_inputs(frame, filter);
    } else {
      const auto before = static_cast<double>(filter.estimated_keys());
      most_keys = (before * 1.05) + insert_inputs(frame, filter);
    }
    deliver_filter(frame, filter, most_keys, writer);
  });
}

Stats check_rows(FilterReader reader, const Input& filter, const std::vector<Input>& rows,
                 const Output& output, Verdict wanted, const Options& options) {
  const Options agreed = agreed_options(reader, filter.name, rows, options);
  JobFrame frame(rows, output, options,
                 budget_for(agreed, rows, output, Plan::aggregate, reader.bytes_needed()));
  return frame.run([&](Stats& stats) {
    TextDelivery delivery(frame.workspace(), frame.dialect(), options, output,
                          TextDelivery::Answer::filtered_rows);
    const Filter loaded = read_for(frame, reader, filter.name, rows);
    FilterSieve sieve(frame.workspace().budget, frame.dialect(), loaded, wanted, delivery);
    frame.scan(sieve, loaded.key_type(), loaded.matching());
    delivery.finish(stats);
  });
}

}  // namespace

Stats build_filter(const std::vector<Input>& inputs, const Output& output, const FilterRecipe& recipe,
                   const Options& options) {
  check_filter_options(options, output, false);
  const FilterDesign design = design_filter(recipe, inputs, options);
  const auto budget_beside = [&](std::uint64_t filter_bytes) {
    return budget_for(design.options, inputs, output, Plan::aggregate, filter_bytes);
  };
  JobFrame frame(inputs, output, options, budget_beside(design.shape ? design.shape->bytes() : 0));
  return frame.run([&](Stats&) {
    Writer writer(output);
    const auto finish = [&](Filter& filter, double most_keys) {
      const File lock = lock_existing(output, options);
      deliver_filter(frame, filter, most_keys, writer);
    };
    if (design.shape) {
      Filter filter = design.make(*design.shape);
      design.hold_to_model(frame);
      finish(filter, insert_inputs(frame, filter));
      return;
    }
    KeySpool spool(frame.workspace());
    spool_hashes(frame, design.hashing, nullptr, spool);
    FilterSize size = recipe.size;
    size.capacity = std::max(size.capacity.value_or(0), spool.count());
    const FilterShape shape = plan_filter(recipe.kind.value_or(FilterKind::blocked), size);
    spool.shrink_to(budget_beside(shape.bytes()).store_bytes);
    Filter filter = design.make(shape);
    insert_spooled(spool, filter);
    if (size.bits) FilterInternals::loosen_promise(filter, shape.capacity, filter.present_rate());
    finish(filter, static_cast<double>(spool.count()));
  });
}

Stats check_filter(const Input& filter, const std::vector<Input>& rows, const Output& output, Verdict wanted,
                   const Options& options) {
  check_filter_options(options, output, true);
  return check_rows(FilterReader(filter, stop_check(options)), filter, rows, output, wanted, options);
}

Stats check_parquet_filter(const Input& filter, const std::vector<Input>& rows, const Output& output,
                           Verdict wanted, const Options& options) {
  check_filter_options(options, output, true);
  return check_rows(
      FilterReader(filter, key_type_for(options, rows, output), matching_of(options), stop_check(options)),
      filter, rows, output, wanted, options);
}

Stats add_to_filter(const fs::path& filter, const std::vector<Input>& inputs, const Options& options) {
  return change_filter(filter, inputs, options, false);
}

Stats remove_from_filter(const fs::path& filter, const std::vector<Input>& inputs, const Options& options) {
  return change_filter(filter, inputs, options, true);
}

Stats merge_filters(const std::vector<Input>& filters, const Output& output, const Options& options) {
  check_filter_options(options, output, false);
  if (filters.size() < 2) throw BadArgument("merging needs at least two filters");
  const File lock = lock_existing(output, options);  // From the start, as it may be one of the filters.
  JobFrame frame(filters, output, options, budget_for(options, filters, output, Plan::aggregate));
  return frame.run([&](Stats&) {
    Writer writer(output);
    Filter merged = load_filter(filters.front(), options);
    auto most_keys = static_cast<double>(merged.estimated_keys());
    for (const Input& input : std::span(filters).subspan(1)) {
      FilterReader reader(input, stop_check(options));
      const auto require_no = [&](std::string_view difference) {
        if (difference.empty()) return;
        throw BadInput(
            fmt::format("{} and {} differ in {}; to merge filters, build one --like the other, from keys of "
                        "the same form",
                        printable(filters.front().name), printable(input.name), difference));
      };
      require_no(FilterInternals::mismatch(merged, reader.key_type(), reader.matching(), reader.shape()));
      check_filter_fits(reader.bytes_needed(), output, options);
      const KeyOrigin before = FilterInternals::origin(merged);
      const KeyOrigin added = reader.merge_into(merged);
      require_no(FilterInternals::mismatch(before, added, merged.matching()));
      FilterInternals::set_origin(merged, FilterInternals::merged(before, added));
      most_keys += most_keys_in(reader.shape());
    }
    deliver_filter(frame, merged, most_keys * 1.05, writer);
  });
}

Filter load_filter(const Input& filter, const Options& options) {
  FilterReader reader(filter, stop_check(options));
  check_filter_fits(reader.bytes_needed(), Output::none(), options);
  return reader.read();
}

}  // namespace bitsieve
