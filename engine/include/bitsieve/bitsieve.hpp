/// The whole bitsieve library.
#pragma once

#include "bitsieve/bitmap.hpp"
#include "bitsieve/error.hpp"
#include "bitsieve/input.hpp"
#include "bitsieve/jobs.hpp"
#include "bitsieve/occurrence_counter.hpp"
#include "bitsieve/output.hpp"
#include "bitsieve/runtime.hpp"
