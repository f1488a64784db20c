/// The whole bitsieve library.
#pragma once

#include "bitsieve/bitmap.hpp"
#include "bitsieve/bloom_filter.hpp"
#include "bitsieve/error.hpp"
#include "bitsieve/filter_jobs.hpp"
#include "bitsieve/input.hpp"
#include "bitsieve/jobs.hpp"
#include "bitsieve/occurrence_counter.hpp"
#include "bitsieve/output.hpp"
#include "bitsieve/runtime.hpp"
#include "bitsieve/set_format.hpp"
#include "bitsieve/string_hashes.hpp"
