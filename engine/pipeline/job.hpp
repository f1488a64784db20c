#pragma once

#include <vector>

#include "engine/pipeline/budget.hpp"
#include "engine/pipeline/rule.hpp"

namespace bitsieve {

enum class Command : std::uint8_t { intersect, unite, diff, occurs, count, compare, dedup, keep, drop };

struct Job {
  Command command;
  const std::vector<Input>& inputs;
  const Output& output;
  const Options& options;
  /// For Command::occurs.
  Times times{};
};

Plan plan_for(const Job& job);

/// Checks the job, reads its inputs and delivers its answer.
Stats run_job(const Job& job, const Budget& budget);

}  // namespace bitsieve
