#pragma once

#include <vector>

#include "engine/pipeline/tally/folder.hpp"
#include "engine/pipeline/tally/key_sample.hpp"

namespace bitsieve {

/// All that has been read of one 64-bit domain of keys, by group. For one thread at a time.
class KeyStore {
 public:
  KeyStore(const Rule& rule, const Budget& budget, Sweeper& sweeper, Folder& folder)
      : rule_(rule), budget_(budget), sweeper_(sweeper), folder_(folder) {}

  /// Later chunks go to a new group.
  void open_group();
  /// `sampled` has the candidates for a KeySample among the chunks' keys.
  void add(std::vector<Chunk> chunks, std::span<const std::uint64_t> sampled);

  /// Of what is in memory.
  [[nodiscard]] Footprint footprint() const;
  /// Replaces the fresh chunks by tallies; with `to_disk`, moves everything out of memory.
  void fold(bool to_disk);
  /// Sweeps all groups into the sink, leaving the store empty. If anything is on disk, everything must be.
  void drain(TallySink& sink);

 private:
  using GroupIterator = std::vector<Group>::iterator;

  void combine(GroupIterator begin, GroupIterator end, bool to_disk);
  /// Folds some of a group's chunks or runs together, and gives the result back to the group.
  void refold(Group& group, Group part, bool to_disk);
  void combine_full_tiers();
  void merge_down_to_fan_in();

  const Rule& rule_;
  const Budget& budget_;
  Sweeper& sweeper_;
  Folder& folder_;
  std::vector<Group> groups_;
  /// What a group's size is judged by: its loose keys, and where its planes lie.
  struct Samples {
    KeySample keys;
    KeySample planes{UINT32_MAX};
  };
  [[nodiscard]] Footprint footprint_of(const Samples& samples, Need need) const;

  Samples earlier_;
  Samples current_;
  /// Some finished group is in memory.
  bool has_earlier_ = false;
};

}  // namespace bitsieve
