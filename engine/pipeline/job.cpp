#include "engine/pipeline/job.hpp"

#include <algorithm>
#include <random>

#include "engine/pipeline/collectors.hpp"
#include "engine/pipeline/delivery.hpp"
#include "engine/pipeline/job_checks.hpp"
#include "engine/pipeline/job_frame.hpp"
#include "engine/pipeline/sift/sift_feeder.hpp"
#include "engine/pipeline/stored_collector.hpp"
#include "engine/pipeline/stored_delivery.hpp"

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
    default: break;
  }
  return {};
}

void read_inputs(JobFrame& frame, const Job& job, KeyType type, const Rule& rule, Aggregator& aggregator) {
  NumberCollector collector(frame.workspace(), type, rule.need_of_input(), frame.dialect(), aggregator);
  StoredCollector stored(frame.workspace(), type, collector, aggregator);
  frame.scan(collector, type, {}, [&](std::size_t index) -> std::optional<InputStats> {
    if (rule.opens_group(index)) {
      collector.flush();
      aggregator.open_group();
    }
    if (job.inputs[index].format == SetFormat::text) return std::nullopt;
    return stored.read(job.inputs[index]);
  });
  collector.flush();
}

Stats aggregate(const Job& job, KeyType type, const Budget& budget) {
  const Rule rule = rule_for(job);
  JobFrame frame(job.inputs, job.output, job.options, budget);
  return frame.run([&](Stats& stats) {
    const auto answer = [&](auto&& delivery) {
      Aggregator aggregator(frame.workspace(), rule);
      read_inputs(frame, job, type, rule, aggregator);
      aggregator.finish_reading();
      frame.begin_writing();
      for (const bool negative : {true, false}) {
        delivery.set_negative(negative);
        aggregator.drain(negative, delivery);
      }
      delivery.finish(stats);
    };
    if (job.output.format == SetFormat::text) {
      answer(Delivery(frame.workspace(), rule, type, job.options, job.output));
    } else {
      answer(StoredDelivery(frame.workspace(), rule, job.options, job.output));
    }
  });
}

bool has_lists(const Job& job) { return job.command == Command::keep || job.command == Command::drop; }
bool picks_rows(const Job& job) { return has_lists(job) || job.command == Command::dedup; }

SiftRule sift_rule_for(const Job& job) {
  if (has_lists(job)) return SiftRule::for_rows_after(job.inputs.size() - 1, job.command == Command::keep);
  return picks_rows(job) ? SiftRule::for_first_rows() : SiftRule::for_keys(rule_for(job), job.inputs.size());
}

TextDelivery::Answer answer_of(const Job& job) {
  if (picks_rows(job)) return TextDelivery::Answer::rows;
  const bool has_table =
      std::ranges::any_of(job.inputs, [&](const Input& input) { return is_table(input, job.options); });
  return has_table ? TextDelivery::Answer::table_keys : TextDelivery::Answer::keys;
}

Stats sift(const Job& job, KeyType type, const Budget& budget) {
  std::vector<Input> in_reading_order = job.inputs;
  if (has_lists(job)) std::ranges::rotate(in_reading_order, in_reading_order.begin() + 1);
  JobFrame frame(in_reading_order, job.output, job.options, budget);
  return frame.run([&](Stats& stats) {
    TextDelivery delivery(frame.workspace(), frame.dialect(), job.options, job.output, answer_of(job),
                          rule_for(job).label);
    SiftJob shared{.workspace = frame.workspace(), .rule = sift_rule_for(job)};
    // Seeded anew for each run, so that no file can be made to fill one bucket.
    std::random_device random;
    Sifter sifter(shared, delivery, &frame.dialect(), (std::uint64_t{random()} << 32) | random());
    SiftFeeder feeder(shared, sifter, delivery, type, frame.dialect());
    frame.scan(feeder, type, {.trim = job.options.trim, .ignore_case = job.options.ignore_case});
    frame.begin_writing();
    sifter.finish();
    delivery.finish(stats);
    if (has_lists(job)) std::ranges::rotate(stats.inputs, stats.inputs.end() - 1);
  });
}

Stats run_default(const Job& job) {
  return run_job(job, budget_for(job.options, job.inputs, job.output, plan_for(job)));
}

std::vector<Input> joined(const Input& first, std::vector<Input> others) {
  others.insert(others.begin(), first);
  return others;
}

}  // namespace

Plan plan_for(const Job& job) {
  return picks_rows(job) || key_type_for(job.options, job.inputs, job.output) == KeyType::text
             ? Plan::sift
             : Plan::aggregate;
}

Stats run_job(const Job& job, const Budget& budget) {
  const KeyType type = check_call(job);
  return plan_for(job) == Plan::sift ? sift(job, type, budget) : aggregate(job, type, budget);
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
