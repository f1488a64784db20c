#pragma once

#include <vector>

#include "engine/pipeline/tally/chunk_writer.hpp"
#include "engine/pipeline/tally/selection.hpp"
#include "engine/pipeline/tally/sweeper.hpp"

namespace bitsieve {

/// Stores a sweep's tallies in their smallest form: in memory while there is room, then as a run on disk.
class Folder final : public TallySink {
 public:
  explicit Folder(Workspace& workspace);

  void begin(Need need, bool to_disk);
  void prepare(std::size_t slot, const Tally& tally) override;
  void commit(std::size_t slot) override;
  Group finish();

 private:
  struct Slot {
    ChunkWriter writer;
    Selection selection{};
  };

  Workspace& workspace_;
  std::vector<Slot> slots_;
  Group group_;
  bool to_disk_ = false;
  std::uint64_t run_begin_ = 0;
};

}  // namespace bitsieve
