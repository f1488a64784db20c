#include "engine/pipeline/job.hpp"

#include <chrono>

#include "engine/pipeline/delivery.hpp"
#include "engine/pipeline/job_checks.hpp"
#include "engine/pipeline/number_collector.hpp"
#include "engine/support/machine.hpp"
#include "engine/support/parallel.hpp"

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

std::vector<InputStats> read_inputs(const Job& job, KeyType type, const Rule& rule,
                                    const LineDialect& dialect, Workspace& workspace,
                                    Aggregator& aggregator) {
  NumberCollector collector(workspace, type, rule.need_of_input(), dialect, aggregator);
  Scanner scanner(workspace, dialect, job.options, collector);
  std::vector<InputStats> stats;
  stats.reserve(job.inputs.size());
  for (const Input& input : job.inputs) {
    if (rule.opens_group(stats.size())) {
      collector.flush();
      aggregator.open_group();
    }
    stats.push_back(scanner.scan(input));
  }
  collector.flush();
  return stats;
}

Stats run_default(const Job& job) { return run_job(job, budget_for(job.options, job.inputs)); }

}  // namespace

Stats run_job(const Job& job, const Budget& budget) {
  const auto start = std::chrono::steady_clock::now();
  const KeyType type = check_call(job);
  const LineDialect dialect(job.options);
  const Rule rule = rule_for(job);
  Workspace workspace(budget, job.options);
  Progress& progress = workspace.monitor.progress();
  progress.bytes_total = check_files(job);
  // A directory that was named and cannot be used should fail now, not hours into the job.
  if (!job.options.temp_dir.empty()) workspace.spill.open();

  Stats stats;
  run_with_threads(budget.threads, [&] {
    Delivery delivery(workspace, rule, type, job.options, job.output);
    Aggregator aggregator(workspace, rule);
    stats.inputs = read_inputs(job, type, rule, dialect, workspace, aggregator);
    aggregator.finish_reading();

    progress.phase = Progress::Phase::writing;
    progress.input = {};
    workspace.monitor.report();
    for (const bool negative : {true, false}) {
      delivery.set_negative(negative);
      aggregator.drain(negative, delivery);
    }
    delivery.finish(stats);
  });
  stats.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  stats.process_peak_memory = peak_resident_memory();
  stats.bytes_spilled = workspace.spill.size();
  stats.threads = budget.threads;
  return stats;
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
