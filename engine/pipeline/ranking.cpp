#include "engine/pipeline/ranking.hpp"

#include <algorithm>

#include "engine/pipeline/selection.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t bytes_a_key = 9;     // With its share of a deque's index.
constexpr std::size_t bytes_a_list = 768;  // A map node, and a deque's first block and index.

template <class Visit>
void for_each_piece(const std::deque<std::uint64_t>& list, const Visit& visit) {
  std::vector<std::uint64_t> piece;
  for (auto from = list.begin(); from != list.end();) {
    const auto to = from + std::min<std::ptrdiff_t>(list.end() - from, Selection::max_batch);
    piece.assign(from, to);
    visit(std::span<const std::uint64_t>(piece));
    from = to;
  }
}

}  // namespace

void Ranking::add(const ResultBatch& batch) {
  for (std::size_t i = 0; i < batch.keys.size(); ++i) {
    if (batch.labels[i] <= count_to_beat_) continue;
    lists_[{.count = batch.labels[i], .negative = batch.negative ? 1U : 0U}].push_back(batch.keys[i]);
    if (++held_ > limit_) drop_last();
    if (held_ == limit_) count_to_beat_ = lists_.rbegin()->first.count;
  }
  if ((held_ * bytes_a_key) + (lists_.size() * bytes_a_list) > workspace_.budget.ranking_bytes) spill();
}

void Ranking::drop_last() {
  const auto last = std::prev(lists_.end());
  last->second.pop_back();
  if (last->second.empty()) lists_.erase(last);
  --held_;
}

void Ranking::spill() {
  SpillFile& file = workspace_.spill;
  const std::uint64_t begin = file.size();
  for (const auto& [rank, list] : lists_) {
    file.append_value(ListHeader{.rank = rank, .keys = list.size()});
    for_each_piece(list, [&](auto keys) {
      file.append({reinterpret_cast<const char*>(keys.data()), keys.size_bytes()});
    });
  }
  runs_.push_back({.begin = begin, .end = file.size()});
  lists_.clear();
  held_ = 0;
}

void Ranking::drain(const std::function<void(const ResultBatch&)>& emit) {
  std::vector<std::uint64_t> counts;
  const auto emit_keys = [&](Rank rank, std::span<const std::uint64_t> keys) {
    keys = keys.first(std::min(keys.size(), limit_ - emitted_));
    if (keys.empty()) return;
    emitted_ += keys.size();
    counts.assign(keys.size(), rank.count);
    emit({.negative = rank.negative != 0, .keys = keys, .labels = counts.data()});
    workspace_.monitor.tick();
  };
  if (!runs_.empty()) {
    spill();
    drain_spilled(emit_keys);
  }
  for (const auto& [rank, list] : lists_) for_each_piece(list, std::bind_front(emit_keys, rank));
}

void Ranking::drain_spilled(const std::function<void(Rank, std::span<const std::uint64_t>)>& emit) {
  // By rank and then by run, since earlier runs hold lower keys.
  std::map<std::pair<Rank, std::size_t>, std::uint64_t> next_lists;
  const auto read_header = [&](std::size_t run) {
    if (runs_[run].empty()) return;
    const auto header = workspace_.spill.take_value<ListHeader>(runs_[run]);
    next_lists.emplace(std::pair(header.rank, run), header.keys);
  };
  for (std::size_t run = 0; run < runs_.size(); ++run) read_header(run);

  std::vector<std::uint64_t> piece;
  while (!next_lists.empty() && emitted_ < limit_) {
    const auto list = next_lists.extract(next_lists.begin());
    const auto [rank, run] = list.key();
    for (std::uint64_t left = list.mapped(); left > 0; left -= piece.size()) {
      piece.resize(std::min(left, Selection::max_batch));
      workspace_.spill.take(runs_[run],
                            {reinterpret_cast<char*>(piece.data()), piece.size() * sizeof(std::uint64_t)});
      emit(rank, piece);
    }
    read_header(run);
  }
}

}  // namespace bitsieve
