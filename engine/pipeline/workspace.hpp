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

  // Where a job's files would push each other out of the system's cache, it drops those parts that it is done
  // with, or the system would keep them and read the temporary file back from the disk. Thread-safe.
  [[nodiscard]] bool uncaches_input() const {
    return uncaches_spill() || (spill.bytes_written() > 0 && input_bytes > budget.file_cache_bytes / 3);
  }
  /// Dropping a page first writes it, and a smaller file may never have to reach the disk.
  [[nodiscard]] bool uncaches_spill() const { return spill.bytes_written() > budget.file_cache_bytes / 4; }

  Budget budget;
  /// Of the inputs whose size is known.
  std::uint64_t input_bytes = 0;
  /// An input is a pipe or the like, which may go quiet at any time.
  bool reads_streams = false;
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
