#pragma once

#include <array>

#include "engine/pipeline/sift/key_table.hpp"
#include "engine/pipeline/sift/notes.hpp"

namespace bitsieve {

/// Gives the results among the keys in the tables, in the order of their arrival.
class ArrivalReplay {
 public:
  ArrivalReplay(const Tape& arrivals, std::span<const KeyTable> tables, const SiftRule& rule,
                FindingSink::Wants wants)
      : notes_(arrivals), tables_(tables), places_(tables.size()), rule_(rule), wants_(wants) {}

  [[nodiscard]] bool done() const { return given_ == chosen_count_ && notes_.done(); }

  /// Gives at most one.
  void step(Findings& findings) {
    if (given_ == chosen_count_) choose();
    if (given_ == chosen_count_) return;
    const Chosen& chosen = chosen_[given_++];
    if (wants_.text) chosen.keys->append_key(chosen.place, findings.text);
    findings.add(wants_.items, chosen.index, chosen.weight);
  }

 private:
  struct Chosen {
    const KeyArena* keys;
    KeyArena::Place place;
    std::uint64_t index;
    std::uint64_t weight;
  };

  /// Lists the results among the next few, as a branch on each could not be predicted.
  void choose() {
    std::size_t count = 0;
    for (std::size_t seen = 0; seen < chosen_.size() && !notes_.done(); ++seen) {
      const auto [shard, index] = notes_.next();
      const KeyArena& keys = tables_[shard].keys();
      const KeyArena::Place place = std::exchange(places_[shard], keys.next(places_[shard]));
      __builtin_prefetch(keys.header(place) + 1024);
      __builtin_prefetch(keys.header(place) + 1088);
      const std::uint64_t weight = rule_.weighing == Weighing::none ? 1 : rule_.weight_of(keys.tally(place));
      chosen_[count] = {.keys = &keys, .place = place, .index = index, .weight = weight};
      count += weight - rule_.weights.least <= rule_.weights.most - rule_.weights.least ? 1U : 0U;
    }
    chosen_count_ = count;
    given_ = 0;
  }

  NoteReader notes_;
  std::span<const KeyTable> tables_;
  std::vector<KeyArena::Place> places_;
  const SiftRule& rule_;
  FindingSink::Wants wants_;
  std::array<Chosen, 128> chosen_{};
  std::size_t chosen_count_ = 0;
  std::size_t given_ = 0;
};

}  // namespace bitsieve
