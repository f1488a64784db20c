#include "engine/pipeline/job.hpp"

#include "engine/pipeline/collectors.hpp"
#include "engine/pipeline/delivery.hpp"
#include "engine/pipeline/job_checks.hpp"
#include "engine/pipeline/job_frame.hpp"

namespace bitsieve {
namespace {

Need need_for(Times times) {
  if (times.most == Times::unbounded && times.least == 1) return Need::membership;
  return times.most <= 2 || (times.most == Times::unbounded && times.least <= 3) ? Need::up_to_three
                                                                                 : Need::full_count;
}

Rule rule_for(const Job& job) {
  const Across counting = job.options.per_file ? Across::count_inputs : Across::pooled;
  switch (job.command) {
    case Command::intersect: return {.across = Across::all};
    case Command::diff: return {.across = Across::first_only};
    case Command::compare: return {.across = Across::sides, .need = Need::up_to_three, .label = Label::side};
    case Command::occurs:
      if (need_for(job.times) == Need::membership) break;
      return {.across = counting, .need = need_for(job.times), .weights = job.times};
    case Command::count:
      if (job.options.count_only) break;
      return {.across = counting, .need = Need::full_count, .label = Label::count};
    case Command::unite: break;
  }
  return {};
}

void read_inputs(JobFrame& frame, KeyType type, const Rule& rule, Aggregator& aggregator) {
  NumberCollector collector(frame.workspace(), type, rule.need_of_input(), frame.dialect(), aggregator);
  frame.scan(collector, [&](std::size_t input) {
    if (!rule.opens_group(input)) return;
    collector.flush();
    aggregator.open_group();
  });
  collector.flush();
}

Stats run_default(const Job& job) { return run_job(job, budget_for(job.options, job.inputs)); }

}  // namespace

Stats run_job(const Job& job, const Budget& budget) {
  const KeyType type = check_call(job);
  const Rule rule = rule_for(job);
  JobFrame frame(job.inputs, job.output, job.options, budget);
  return frame.run([&](Stats& stats) {
    Delivery delivery(frame.workspace(), rule, type, job.options, job.output);
    Aggregator aggregator(frame.workspace(), rule);
    read_inputs(frame, type, rule, aggregator);
    aggregator.finish_reading();
    frame.begin_writing();
    for (const bool negative : {true, false}) {
      delivery.set_negative(negative);
      aggregator.drain(negative, delivery);
    }
    delivery.finish(stats);
  });
}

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

}  // namespace bitsieve
