// The one pass over stored keys, which serves folding, spilling, merging and answering alike.
#pragma once

#include <vector>

#include "engine/pipeline/tally/plane_tallier.hpp"
#include "engine/pipeline/tally/run_tallier.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// The keys of one group of inputs.
struct Group {
  Need need = Need::membership;
  std::vector<Chunk> chunks{};
  /// Each is a sequence of ascending chunks in the spill file, every one after its shape.
  std::vector<Extent> runs{};
  /// Whether some chunks are as the partitioner made them.
  bool has_fresh_chunks = false;
  /// How many times over its inputs have been combined.
  unsigned tier = 0;
};

class Sweeper {
 public:
  Sweeper(Workspace& workspace, const Rule& rule);

  /// Gives the sink the tally of the groups, a leaf at a time, and frees their memory and disk as it goes.
  /// Several groups are combined by the rule. If there are runs there must be no fresh chunks.
  void sweep(std::vector<Group> groups, Across across, Need need, TallySink& sink);

 private:
  struct Slot {
    Leaf leaf;
    PlaneTallier planes;
    RunTallier runs;
  };

  /// Sweeps the keys from `from` up to `before`, and drops the chunks that end there.
  void sweep_range(std::vector<Chunk>& chunks, std::uint64_t from, std::optional<std::uint64_t> before,
                   const Combination& combination, TallySink& sink);

  Workspace& workspace_;
  bool allow_planes_;
  std::vector<Slot> slots_;
};

}  // namespace bitsieve
