#pragma once

#include "kernels/kernels.hpp"

namespace bitsieve {

/// The kernels of active_isa().
const kernels::Kernels& active_kernels();

}  // namespace bitsieve
