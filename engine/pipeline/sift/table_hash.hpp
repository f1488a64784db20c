#pragma once

#include <cstdint>

#include "kernels/kernels.hpp"

namespace bitsieve {

/// Hashes keys for the tables, reading each only from where its rest begins. Slack follows the keys.
void hash_for_table(const kernels::Spans& keys, const std::uint32_t* rests, std::uint64_t seed,
                    std::uint64_t* hashes);

}  // namespace bitsieve
