#pragma once

#include <vector>

#include "engine/pipeline/job_frame.hpp"
#include "engine/pipeline/rule.hpp"
#include "engine/pipeline/text_delivery.hpp"

namespace bitsieve {

enum class Command : std::uint8_t { intersect, unite, diff, occurs, count, compare, dedup, keep, drop };

struct Job {
  Command command;
  const std::vector<Input>& inputs;
  const Output& output;
  const Options& options;
  /// For Command::occurs.
  Times times{};
  InputShare share{};
};

Plan plan_for(const Job& job);
Rule rule_for(const Job& job);
TextDelivery::Answer answer_of(const Job& job);

/// Checks the job, reads its inputs and delivers its answer.
Stats run_job(const Job& job, const Budget& budget);
/// The same, for a call that is known to be right.
Stats run_checked_job(const Job& job, KeyType type, const Budget& budget);

class Aggregator;
/// Delivers the job's answer from the keys that `fill` gives to an aggregator.
void deliver_numbers(JobFrame& frame, const Job& job, KeyType type, Stats& stats,
                     const std::function<void(Aggregator&)>& fill);

}  // namespace bitsieve
