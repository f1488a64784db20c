#pragma once

#include "bitsieve/exchange.hpp"
#include "engine/formats/input_kinds.hpp"
#include "engine/pipeline/exchange/blocks.hpp"
#include "engine/pipeline/filter/filter_design.hpp"
#include "engine/pipeline/job.hpp"

namespace bitsieve::exchange {

/// What every step derives alike from the whole job.
class Terms {
 public:
  /// Throws BadArgument if the call is wrong.
  explicit Terms(const Whole& whole);

  /// The same question on one machine. For a filter, a union.
  [[nodiscard]] Job job() const;
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] KeyType type() const { return type_; }
  /// Null unless a filter is built, whose keys travel as their hashes.
  [[nodiscard]] const FilterDesign* filter_design() const { return design_ ? &*design_ : nullptr; }
  /// Empty, and ready for those hashes.
  [[nodiscard]] Filter make_filter() const { return filter_design()->make(shape_); }
  [[nodiscard]] bool ranks() const { return options_.top && !options_.count_only; }
  [[nodiscard]] std::uint64_t filter_bytes() const { return design_ ? shape_.bytes() : 0; }
  [[nodiscard]] bool needs_merge() const { return ranks() || design_; }
  [[nodiscard]] Plan plan() const { return design_ ? Plan::aggregate : plan_for(job()); }
  [[nodiscard]] RecordForm form() const;

  /// Opens each, calls visit(input, opened), and gives what a filter must record of their keys.
  std::optional<detail::KeyCells> open_inputs(
      const std::function<void(const Input&, const OpenedInput&)>& visit) const;

 private:
  const Whole& whole_;
  Options options_;
  KeyType type_;
  std::optional<FilterDesign> design_;
  FilterShape shape_{};
};

}  // namespace bitsieve::exchange
