// What a filter job's call must agree with, and what it settles before any key is read.
#pragma once

#include "bitsieve/filter_jobs.hpp"
#include "engine/formats/filter_file.hpp"
#include "engine/pipeline/job_frame.hpp"
#include "engine/structures/key_hashing.hpp"

namespace bitsieve {

/// Lets the waits that precede a job's own work be cancelled.
std::function<void()> stop_check(const Options& options);

/// Throws BadArgument for an option that is only for the key commands.
void check_filter_options(const Options& options, const Output& output, bool lists_rows);

/// The options of a job that reads keys for a filter, with what the filter records.
Options agreed_options(const FilterReader& filter, std::string_view name, const std::vector<Input>& inputs,
                       Options options);

struct FilterDesign {
  Options options;
  /// Nullopt if it depends on the number of keys.
  std::optional<FilterShape> shape;
  Hashing hashing;
  /// The filter whose fields the inputs, which name none, must have joined by TAB.
  std::optional<std::string> model{};

  /// An empty filter that takes the hashes.
  [[nodiscard]] Filter make(const FilterShape& planned) const;
  /// Call it before the frame reads.
  void hold_to_model(JobFrame& frame) const;
};

/// What a filter without keys takes on from these inputs.
detail::KeyCells fields_of(const std::vector<Input>& inputs);

FilterDesign design_filter(const FilterRecipe& recipe, const std::vector<Input>& inputs,
                           const Options& options);

}  // namespace bitsieve
