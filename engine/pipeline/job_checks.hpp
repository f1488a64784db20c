// What can be found wrong with a job before anything is read.
#pragma once

#include <optional>

#include "engine/pipeline/job.hpp"

namespace bitsieve {

/// Throws BadArgument if the call is wrong, and otherwise returns its key type.
KeyType check_call(const Job& job);

/// Throws if an input is missing or is also the output, and otherwise returns their total size, if known.
std::optional<std::uint64_t> check_files(const Job& job);

}  // namespace bitsieve
