#pragma once

#include <string>
#include <string_view>

#include "bitsieve/jobs.hpp"

namespace bitsieve::cli {

/// What --stats writes.
std::string stats_json(std::string_view command, const Stats& stats);

}  // namespace bitsieve::cli
