// The calls of jobs.hpp.
#include "engine/pipeline/job.hpp"

namespace bitsieve {
namespace {

Stats run_default(const Job& job) {
  return run_job(job, budget_for(job.options, job.inputs, job.output, plan_for(job)));
}

std::vector<Input> joined(const Input& first, std::vector<Input> others) {
  others.insert(others.begin(), first);
  return others;
}

}  // namespace

Stats intersect(const std::vector<Input>& inputs, const Output& output, const Options& options) {
  return run_default({Command::intersect, inputs, output, options});
}

Stats unite(const std::vector<Input>& inputs, const Output& output, const Options& options) {
  return run_default({Command::unite, inputs, output, options});
}

Stats diff(const std::vector<Input>& inputs, const Output& output, const Options& options) {
  return run_default({Command::diff, inputs, output, options});
}

Stats occurs(Times times, const std::vector<Input>& inputs, const Output& output, const Options& options) {
  return run_default({Command::occurs, inputs, output, options, times});
}

Stats count(const std::vector<Input>& inputs, const Output& output, const Options& options) {
  return run_default({Command::count, inputs, output, options});
}

Stats compare(const Input& left, const Input& right, const Output& output, const Options& options) {
  return run_default({Command::compare, {left, right}, output, options});
}

Stats dedup(const std::vector<Input>& inputs, const Output& output, const Options& options) {
  return run_default({Command::dedup, inputs, output, options});
}

Stats keep(const Input& rows, const std::vector<Input>& lists, const Output& output, const Options& options) {
  return run_default({Command::keep, joined(rows, lists), output, options});
}

Stats drop(const Input& rows, const std::vector<Input>& lists, const Output& output, const Options& options) {
  return run_default({Command::drop, joined(rows, lists), output, options});
}

}  // namespace bitsieve
