#pragma once

#include "engine/cli/call.hpp"

namespace bitsieve::cli {

/// Runs the step of the call's job that bitsieve-spark describes in `task`, as JSON. The survey has no
/// figures.
std::optional<Stats> run_cluster_task(const Call& call, std::string_view task);

}  // namespace bitsieve::cli
