#include "engine/pipeline/tally/run_reader.hpp"

#include <algorithm>

namespace bitsieve {

void RunReader::add(Extent run, std::uint32_t group) {
  advance({.next = {}, .rest = run, .kept_from = run.begin, .group = group});
}

void RunReader::advance(Cursor cursor) {
  constexpr std::uint64_t discard_bytes = std::uint64_t{16} << 20;
  if (cursor.rest.empty() || cursor.rest.begin - cursor.kept_from >= discard_bytes) {
    workspace_.spill.discard(
        {.begin = std::exchange(cursor.kept_from, cursor.rest.begin), .end = cursor.rest.begin});
  }
  if (cursor.rest.empty()) return;
  cursor.next = workspace_.spill.take_value<ChunkShape>(cursor.rest);
  cursors_.push(cursor);
}

std::optional<std::uint64_t> RunReader::load(std::uint64_t from, std::vector<Chunk>& chunks) {
  // Enough to keep the threads busy, and to move on by more than the chunks that straddle the window's end.
  const Budget& budget = workspace_.budget;
  const std::size_t pages = std::max(std::size_t{256} * budget.threads, 4 * cursors_.size());
  const std::size_t limit =
      std::min(budget.store_bytes, workspace_.pool.bytes_in_use() + (pages * budget.page_bytes));
  PageCarver carver(workspace_.pool);
  while (!cursors_.empty()) {
    Cursor cursor = cursors_.top();
    const std::uint64_t before = cursor.next.first / 64 * 64;
    if (before > from && workspace_.pool.bytes_in_use() >= limit) return before;
    cursors_.pop();
    const Chunk& chunk = chunks.emplace_back(
        Chunk{.shape = cursor.next, .data = carver.take(cursor.next.bytes), .group = cursor.group});
    workspace_.spill.take(cursor.rest, {chunk.data.get(), chunk.shape.bytes});
    advance(cursor);
  }
  return std::nullopt;
}

}  // namespace bitsieve
