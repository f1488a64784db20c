#include "engine/pipeline/tally/folder.hpp"

namespace bitsieve {

Folder::Folder(Workspace& workspace) : workspace_(workspace) {
  while (slots_.size() < workspace.budget.leaf_slots())
    slots_.push_back({.writer = ChunkWriter(workspace.pool)});
}

void Folder::begin(Need need, bool to_disk) {
  group_ = {.need = need};
  to_disk_ = to_disk;
  run_begin_ = workspace_.spill.size();
}

void Folder::prepare(std::size_t slot, const Tally& tally) {
  ChunkWriter& writer = slots_[slot].writer;
  Selection& selection = slots_[slot].selection;
  if (const auto* run = std::get_if<RunTally>(&tally)) {
    writer.add_sorted({run->keys, run->count}, run->weights);
    return;
  }
  const auto& planes = std::get<PlaneTally>(tally);
  const bool weighted = planes.high != nullptr;
  selection.select(tally, Times{}, weighted);
  const std::uint64_t bytes_as_keys = selection.count() * (weighted ? 5 : 4);
  if (bytes_as_keys >= planes.words * sizeof(std::uint64_t) * (weighted ? 2 : 1)) {
    writer.add_planes(planes.origin, {planes.low, planes.words}, planes.high);
    return;
  }
  while (!selection.done()) {
    const ResultBatch batch = selection.next();
    writer.add_sorted(batch.keys, batch.labels);
  }
}

void Folder::commit(std::size_t slot) {
  to_disk_ = to_disk_ || workspace_.pool.bytes_in_use() > workspace_.budget.store_bytes;
  for (Chunk& chunk : slots_[slot].writer.take_chunks()) {
    if (to_disk_) {
      workspace_.spill.append(bytes_of(chunk.shape));
      workspace_.spill.append({chunk.data.get(), chunk.shape.bytes});
    } else {
      group_.chunks.push_back(std::move(chunk));
    }
  }
}

Group Folder::finish() {
  for (Slot& slot : slots_) slot.writer.finish();
  const Extent run{.begin = run_begin_, .end = workspace_.spill.size()};
  if (!run.empty()) group_.runs.push_back(run);
  return std::move(group_);
}

}  // namespace bitsieve
