// What can be found wrong with a job's options before anything is read.
#pragma once

#include "engine/pipeline/job.hpp"

namespace bitsieve {

/// Throws BadArgument unless the output is for text, or for whatever bytes it is given.
void require_no_stored_output(const Output& output);

/// Throws BadArgument if the call is wrong, and otherwise returns its key type.
KeyType check_call(const Job& job);

/// Throws BadArgument unless every option for reading the inputs can take effect on keys of this type.
void check_reading(const std::vector<Input>& inputs, const Options& options, KeyType type);

}  // namespace bitsieve
