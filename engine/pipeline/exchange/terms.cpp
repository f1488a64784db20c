#include "engine/pipeline/exchange/terms.hpp"

#include "engine/pipeline/job_checks.hpp"

namespace bitsieve::exchange {

Terms::Terms(const Whole& whole) : whole_(whole), options_(whole.options) {
  if (whole.question != Question::build_filter) {
    options_.type = type_ = check_call(job());
    return;
  }
  check_filter_options(options_, whole.output, false);
  const FilterDesign& design = design_.emplace(design_filter(whole.recipe, whole.inputs, options_));
  if (!design.shape)
    throw BadArgument(
        "on a cluster, a filter's size must be known beforehand: give -n, --bits with -p, or --like");
  options_ = design.options;
  type_ = design.hashing.type;
  shape_ = *design.shape;
}

Job Terms::job() const {
  static_assert(static_cast<int>(Question::compare) == static_cast<int>(Command::compare));
  const bool builds = whole_.question == Question::build_filter;
  return {builds ? Command::unite : static_cast<Command>(whole_.question), whole_.inputs, whole_.output,
          options_, whole_.times};
}

RecordForm Terms::form() const {
  return {.weighted = rule_for(job()).need_of_input() != Need::membership,
          .placed = ranks() && type_ == KeyType::text};
}

std::optional<detail::KeyCells> Terms::open_inputs(
    const std::function<void(const Input&, const OpenedInput&)>& visit) const {
  JobFrame frame(whole_.inputs, whole_.output, options_,
                 budget_for(options_, whole_.inputs, whole_.output, plan(), filter_bytes()));
  if (design_) design_->hold_to_model(frame);
  InputOpener opener(frame.workspace(), frame.dialect(), options_, type_);
  RowFramer framer(frame.dialect());
  for (const Input& input : whole_.inputs) visit(input, opener.open(input, framer, false));
  return frame.workspace().shapes.cells_found();
}

}  // namespace bitsieve::exchange
