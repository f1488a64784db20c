#include "engine/pipeline/ranking.hpp"

#include <algorithm>
#include <tuple>

#include "engine/pipeline/tally/selection.hpp"
#include "engine/support/unaligned.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t map_node_bytes = 96;

}  // namespace

void Ranking::add(Rank rank, std::span<const std::uint64_t> key) {
  List& list = lists_[rank];
  words_.append(list, key);
  ++list.keys;
  if (++keys_held_ >= limit_) {
    const auto last = std::prev(lists_.end());
    if (keys_held_ - last->second.keys >= limit_) {
      keys_held_ -= last->second.keys;
      words_.erase(last->second);
      lists_.erase(last);
    }
    count_to_beat_ = lists_.rbegin()->first.count;
  }
  if (words_.bytes() + (lists_.size() * map_node_bytes) > workspace_.budget.ranking_bytes) spill();
}

void Ranking::spill() {
  SpillFile& file = workspace_.spill;
  const std::uint64_t begin = file.size();
  for (const auto& [rank, list] : lists_) {
    file.append(bytes_of(ListHeader{.rank = rank, .words = list.words}));
    std::ignore = words_.for_each_piece(list, Selection::max_batch, [&](auto words) {
      file.append(contents_of(words));
      return true;
    });
  }
  runs_.push_back({.begin = begin, .end = file.size()});
  lists_.clear();
  words_.clear();
  keys_held_ = 0;
}

void Ranking::drain(const Emit& emit) {
  const auto emit_and_tick = [&](Rank rank, std::span<const std::uint64_t> words) {
    workspace_.monitor.tick();
    return emit(rank, words);
  };
  if (!runs_.empty()) {
    spill();
    drain_spilled(emit_and_tick);
  }
  for (const auto& [rank, list] : lists_) {
    if (!words_.for_each_piece(list, Selection::max_batch, std::bind_front(emit_and_tick, rank))) return;
  }
}

void Ranking::drain_spilled(const Emit& emit) {
  // By rank and then by run, since earlier runs hold earlier keys.
  std::map<std::pair<Rank, std::size_t>, std::uint64_t> next_lists;
  const auto read_header = [&](std::size_t run) {
    if (runs_[run].empty()) return;
    const auto header = workspace_.spill.take_value<ListHeader>(runs_[run]);
    next_lists.emplace(std::pair(header.rank, run), header.words);
  };
  for (std::size_t run = 0; run < runs_.size(); ++run) read_header(run);

  std::vector<std::uint64_t> piece;
  while (!next_lists.empty()) {
    const auto list = next_lists.extract(next_lists.begin());
    const auto [rank, run] = list.key();
    for (std::uint64_t left = list.mapped(); left > 0; left -= piece.size()) {
      piece.resize(std::min(left, Selection::max_batch));
      workspace_.spill.take(runs_[run],
                            {reinterpret_cast<char*>(piece.data()), piece.size() * sizeof(std::uint64_t)});
      if (!emit(rank, piece)) return;
    }
    read_header(run);
  }
}

}  // namespace bitsieve
