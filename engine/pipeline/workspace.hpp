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

  /// Whether input, temporary file and output are likely to push each other out of the system's cache. Left
  /// to itself it would keep what is done with, and read the temporary file back from the disk. Thread-safe.
  [[nodiscard]] bool outgrows_file_cache() const {
    const std::uint64_t spilled = spill.bytes_written();
    return spilled > 0 && std::max(spilled, input_bytes) > budget.file_cache_bytes / 3;
  }

  Budget budget;
  /// Of the inputs whose size is known.
  std::uint64_t input_bytes = 0;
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
