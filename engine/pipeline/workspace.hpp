#pragma once

#include "engine/formats/shape_check.hpp"
#include "engine/io/compression.hpp"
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

/// Keeps the job's progress, cancellation and memory cap in force while an input is read.
inline ReadWatch watch_for(Workspace& workspace, const Input& input) {
  return {.waiting = [&workspace] { workspace.monitor.advance(0, 0); },
          .window = std::bind_front(check_window, std::cref(workspace.budget), input.name)};
}

}  // namespace bitsieve
