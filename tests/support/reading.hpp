#pragma once

#include <string>

#include "bitsieve/bitsieve.hpp"
#include "engine/pipeline/job.hpp"

namespace bitsieve::test {

/// What a job prints, or else the message of its fault.
inline std::string outcome_of(Command command, const std::vector<Input>& inputs, const Options& options = {},
                              std::size_t block_bytes = std::size_t{1} << 18) {
  std::string answer;
  const Output output = Output::string(answer);
  const Job job{command, inputs, output, options};
  Budget budget = share_out(Options::min_memory, 2, false, plan_for(job));
  budget.block_bytes = block_bytes;
  try {
    run_job(job, budget);
  } catch (const BadInput& error) {
    return error.what();
  }
  return answer;
}

}  // namespace bitsieve::test
