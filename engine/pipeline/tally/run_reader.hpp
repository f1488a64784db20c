#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "engine/pipeline/tally/chunk.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// Reads spilled runs back a window of keys at a time, always from the run that is furthest behind.
class RunReader {
 public:
  explicit RunReader(Workspace& workspace) : workspace_(workspace) {}

  void add(Extent run, std::uint32_t group);

  /// Adds a window's worth to `chunks`. Returns the key before which nothing is left on disk, a multiple of
  /// 64 above `from`, or nullopt once nothing is left at all.
  std::optional<std::uint64_t> load(std::uint64_t from, std::vector<Chunk>& chunks);

 private:
  struct Cursor {
    ChunkShape next;
    Extent rest;
    std::uint64_t kept_from;  // Disk space before this has been given back.
    std::uint32_t group;

    bool operator<(const Cursor& other) const { return next.first > other.next.first; }
  };

  void advance(Cursor cursor);

  Workspace& workspace_;
  std::priority_queue<Cursor> cursors_;
};

}  // namespace bitsieve
