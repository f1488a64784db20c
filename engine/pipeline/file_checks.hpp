// What can be found wrong with a job's files before anything is read.
#pragma once

#include <optional>
#include <vector>

#include "bitsieve/input.hpp"
#include "bitsieve/output.hpp"

namespace bitsieve {

/// Throws BadArgument if the inputs and the output could not be used under these names.
void check_names(const std::vector<Input>& inputs, const Output& output);

/// Throws if an input is missing or is also the output, and otherwise returns their total size, if known.
std::optional<std::uint64_t> check_files(const std::vector<Input>& inputs, const Output& output);

}  // namespace bitsieve
