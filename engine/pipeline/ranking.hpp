#pragma once

#include <functional>
#include <map>
#include <vector>

#include "engine/pipeline/word_lists.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// Reorders counted keys, highest count first and otherwise as they arrive, and keeps at least the first
/// `limit`. A key is one or more words.
///
/// n rows have at most sqrt(2n) different counts, so a list for each count does what a sort would. Lists that
/// outgrow the budget are spilled, and later read back one after another.
class Ranking {
 public:
  struct Rank {
    std::uint64_t count;
    /// Negative numbers arrive first, and have lists of their own.
    std::uint64_t negative = 0;

    bool operator<(const Rank& other) const {
      return count != other.count ? count > other.count : negative > other.negative;
    }
  };
  /// Takes some of a list's words, which may end within a key, and says whether it wants more.
  using Emit = std::function<bool(Rank, std::span<const std::uint64_t>)>;

  Ranking(Workspace& workspace, std::uint64_t limit) : workspace_(workspace), limit_(limit) {}

  [[nodiscard]] bool wants(std::uint64_t count) const { return count > count_to_beat_; }
  void add(Rank rank, std::span<const std::uint64_t> key);
  void drain(const Emit& emit);

 private:
  struct List : WordLists::List {
    std::uint64_t keys = 0;
  };
  /// Precedes a list's words in the spill file.
  struct ListHeader {
    Rank rank;
    std::uint64_t words;
  };

  void spill();
  void drain_spilled(const Emit& emit);

  Workspace& workspace_;
  std::uint64_t limit_;
  WordLists words_;
  std::map<Rank, List> lists_;
  std::uint64_t keys_held_ = 0;
  /// A key must count more than this to displace one that is held.
  std::uint64_t count_to_beat_ = 0;
  std::vector<Extent> runs_;
};

}  // namespace bitsieve
