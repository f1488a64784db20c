#include "engine/pipeline/job.hpp"

#include <algorithm>

#include "engine/formats/input_kinds.hpp"
#include "engine/pipeline/job_checks.hpp"
#include "engine/pipeline/job_frame.hpp"
#include "engine/pipeline/number_delivery.hpp"
#include "engine/pipeline/sift/sift_feeder.hpp"
#include "engine/pipeline/stored_delivery.hpp"
#include "engine/pipeline/tally/collectors.hpp"
#include "engine/pipeline/tally/stored_collector.hpp"

namespace bitsieve {
namespace {

Need need_for(Times times) {
  if (times.most == Times::unbounded && times.least == 1) return Need::membership;
  return times.most <= 2 || (times.most == Times::unbounded && times.least <= 3) ? Need::up_to_three
                                                                                 : Need::full_count;
}

void read_inputs(JobFrame& frame, const Job& job, KeyType type, Aggregator& aggregator) {
  const Rule rule = rule_for(job);
  NumberCollector collector(frame.workspace(), type, rule.need_of_input(), frame.dialect(), aggregator);
  StoredCollector stored(frame.workspace(), rule, type, collector, aggregator);
  frame.scan(collector, type, {}, [&](std::size_t index) -> std::optional<InputStats> {
    if (rule.opens_group(index) && !stored.is_running()) {
      collector.flush();
      aggregator.open_group();
    }
    if (job.inputs[index].format == SetFormat::text) return std::nullopt;
    return stored.read(job.inputs, index);
  });
  collector.flush();
}

Stats aggregate(const Job& job, KeyType type, const Budget& budget) {
  JobFrame frame(job.inputs, job.output, job.options, budget, job.share);
  return frame.run([&](Stats& stats) {
    deliver_numbers(frame, job, type, stats,
                    [&](Aggregator& aggregator) { read_inputs(frame, job, type, aggregator); });
  });
}

bool has_lists(const Job& job) { return job.command == Command::keep || job.command == Command::drop; }
bool picks_rows(const Job& job) { return has_lists(job) || job.command == Command::dedup; }

SiftRule sift_rule_for(const Job& job) {
  if (has_lists(job)) return SiftRule::for_rows_after(job.inputs.size() - 1, job.command == Command::keep);
  return picks_rows(job) ? SiftRule::for_first_rows() : SiftRule::for_keys(rule_for(job), job.inputs.size());
}

Stats sift(const Job& job, KeyType type, const Budget& budget) {
  std::vector<Input> in_reading_order = job.inputs;
  if (has_lists(job)) std::ranges::rotate(in_reading_order, in_reading_order.begin() + 1);
  JobFrame frame(in_reading_order, job.output, job.options, budget, job.share);
  return frame.run([&](Stats& stats) {
    TextDelivery delivery(frame.workspace(), frame.dialect(), job.options, job.output, answer_of(job),
                          rule_for(job).label);
    SiftJob shared{.workspace = frame.workspace(), .rule = sift_rule_for(job)};
    Sifter sifter(shared, delivery, &frame.dialect(), fresh_seed());
    SiftFeeder feeder(shared, sifter, delivery, type, frame.dialect());
    frame.scan(feeder, type, matching_of(job.options));
    frame.begin_writing();
    sifter.finish();
    delivery.finish(stats);
    if (has_lists(job)) std::ranges::rotate(stats.inputs, stats.inputs.end() - 1);
  });
}

}  // namespace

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
    default: break;
  }
  return {};
}

TextDelivery::Answer answer_of(const Job& job) {
  if (picks_rows(job)) return TextDelivery::Answer::rows;
  const bool has_table =
      std::ranges::any_of(job.inputs, [&](const Input& input) { return is_table(input, job.options); });
  return has_table ? TextDelivery::Answer::table_keys : TextDelivery::Answer::keys;
}

void deliver_numbers(JobFrame& frame, const Job& job, KeyType type, Stats& stats,
                     const std::function<void(Aggregator&)>& fill) {
  const Rule rule = rule_for(job);
  const auto answer = [&](auto&& delivery) {
    Aggregator aggregator(frame.workspace(), rule);
    fill(aggregator);
    aggregator.finish_reading();
    frame.begin_writing();
    for (const bool negative : {true, false}) {
      delivery.set_negative(negative);
      aggregator.drain(negative, delivery);
    }
    delivery.finish(stats);
  };
  if (job.output.format == SetFormat::text) {
    answer(NumberDelivery(frame.workspace(), rule, type, job.options, job.output));
  } else {
    answer(StoredDelivery(frame.workspace(), rule, job.options, job.output));
  }
}

Plan plan_for(const Job& job) {
  return picks_rows(job) || key_type_for(job.options, job.inputs, job.output) == KeyType::text
             ? Plan::sift
             : Plan::aggregate;
}

Stats run_job(const Job& job, const Budget& budget) { return run_checked_job(job, check_call(job), budget); }

Stats run_checked_job(const Job& job, KeyType type, const Budget& budget) {
  return plan_for(job) == Plan::sift ? sift(job, type, budget) : aggregate(job, type, budget);
}

}  // namespace bitsieve
