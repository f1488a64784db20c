#include "engine/pipeline/tally/sweeper.hpp"

#include <algorithm>

#include "engine/pipeline/tally/run_reader.hpp"
#include "engine/support/parallel.hpp"

namespace bitsieve {
namespace {

Leaf clip(const std::vector<Chunk>& chunks, std::uint64_t from, std::optional<std::uint64_t> before) {
  Leaf whole;
  whole.slices.reserve(chunks.size());
  for (const Chunk& chunk : chunks) {
    Slice slice(chunk);
    if (slice.first() < from) slice = slice.split(from).second;
    if (before && slice.first() >= *before) continue;
    whole.add(before && slice.last() >= *before ? slice.split(*before).first : slice);
  }
  return whole;
}

}  // namespace

Sweeper::Sweeper(Workspace& workspace, const Rule& rule)
    : workspace_(workspace), allow_planes_(rule.allows_planes()), slots_(workspace.budget.leaf_slots()) {}

void Sweeper::sweep(std::vector<Group> groups, Across across, Need need, TallySink& sink) {
  Combination combination{.across = across, .need = need, .group_needs = {}, .allow_planes = allow_planes_};
  std::vector<Chunk> chunks;
  RunReader reader(workspace_);
  for (Group& group : groups) {
    const auto index = static_cast<std::uint32_t>(combination.group_needs.size());
    combination.group_needs.push_back(group.need);
    for (Chunk& chunk : std::exchange(group.chunks, {})) chunks.emplace_back(std::move(chunk)).group = index;
    for (const Extent& run : group.runs) reader.add(run, index);
  }
  for (std::optional<std::uint64_t> from = 0; from;) {
    const std::optional<std::uint64_t> before = reader.load(*from, chunks);
    sweep_range(chunks, *from, before, combination, sink);
    from = before;
  }
}

void Sweeper::sweep_range(std::vector<Chunk>& chunks, std::uint64_t from, std::optional<std::uint64_t> before,
                          const Combination& combination, TallySink& sink) {
  if (chunks.empty()) return;
  std::ranges::stable_sort(chunks, {}, &Chunk::group);
  // Pages are freed as the sweep passes them, so that the sink can fill the same ones.
  std::vector<Chunk*> unfreed;
  unfreed.reserve(chunks.size());
  for (Chunk& chunk : chunks) unfreed.push_back(&chunk);
  std::ranges::sort(unfreed, std::greater(), [](const Chunk* chunk) { return chunk->shape.last; });

  Planner planner(clip(chunks, from, before), combination, workspace_.budget);
  const auto start = [&](std::size_t slot) {
    std::optional<Leaf> leaf = planner.next();
    if (leaf) slots_[slot].leaf = std::move(*leaf);
    return leaf.has_value();
  };
  const auto work = [&](std::size_t slot) {
    auto& [leaf, planes, runs] = slots_[slot];
    sink.prepare(slot, leaf.dense ? Tally(planes.tally(leaf, combination))
                                  : Tally(runs.tally(leaf, combination, workspace_.budget)));
  };
  const auto commit = [&](std::size_t slot) {
    for (; !unfreed.empty() && unfreed.back()->shape.last <= slots_[slot].leaf.last; unfreed.pop_back()) {
      unfreed.back()->data.reset();
    }
    sink.commit(slot);
    workspace_.monitor.tick();
  };
  run_pipeline(slots_.size(), start, {Stage::parallel(work), Stage::in_order(commit)});
  std::erase_if(chunks, [&](const Chunk& chunk) { return !before || chunk.shape.last < *before; });
}

}  // namespace bitsieve
