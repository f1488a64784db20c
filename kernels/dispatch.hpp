#pragma once

#include <span>

#include "kernels/kernels.hpp"

namespace bitsieve::kernels {

/// The back ends that this processor can run, slowest first.
std::span<const Kernels* const> runnable_back_ends();

}  // namespace bitsieve::kernels
