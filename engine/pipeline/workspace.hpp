#pragma once

#include "engine/formats/shape_check.hpp"
#include "engine/io/spill_file.hpp"
#include "engine/pipeline/budget.hpp"
#include "engine/pipeline/monitor.hpp"
#include "engine/pipeline/page_pool.hpp"

namespace bitsieve {

/// What all the parts of one job share.
struct Workspace {
  Workspace(const Budget& shares, const Options& options)
      : budget(shares), pool(shares.page_bytes), spill(options.temp_dir), monitor(options) {}

  Budget budget;
  PagePool pool;
  SpillFile spill;
  Monitor monitor;
  ShapeCheck shapes;
};

}  // namespace bitsieve
