// What can be found wrong with a job's files before anything is read.
#pragma once

#include <cstdint>
#include <vector>

#include "bitsieve/input.hpp"
#include "bitsieve/output.hpp"

namespace bitsieve {

/// Throws BadArgument if the inputs and the output could not be used under these names.
void check_names(const std::vector<Input>& inputs, const Output& output);

struct InputSizes {
  std::uint64_t known_bytes = 0;
  /// A pipe's is not.
  bool all_known = true;
};

/// Throws if an input is missing or is also the output.
InputSizes check_files(const std::vector<Input>& inputs, const Output& output);

}  // namespace bitsieve
