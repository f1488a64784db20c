#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "engine/formats/number_printer.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// Reorders counted keys, highest count first, and keeps the first `limit`.
///
/// Keys arrive ascending and n rows have at most sqrt(2n) different counts, so a list for each count does
/// what a sort would. Lists that outgrow the budget are spilled, and later read back one after another.
class Ranking {
 public:
  Ranking(Workspace& workspace, std::uint64_t limit) : workspace_(workspace), limit_(limit) {}

  void add(const ResultBatch& batch);
  void drain(const std::function<void(const ResultBatch&)>& emit);

 private:
  struct Rank {
    std::uint64_t count;
    std::uint64_t negative;

    bool operator<(const Rank& other) const {
      return count != other.count ? count > other.count : negative > other.negative;
    }
  };
  /// Precedes a list's keys in the spill file.
  struct ListHeader {
    Rank rank;
    std::uint64_t keys;
  };

  void drop_last();
  void spill();
  void drain_spilled(const std::function<void(Rank, std::span<const std::uint64_t>)>& emit);

  Workspace& workspace_;
  std::uint64_t limit_;
  std::map<Rank, std::deque<std::uint64_t>> lists_;
  std::uint64_t held_ = 0;
  /// A key must count more than this to displace one that is held.
  std::uint64_t count_to_beat_ = 0;
  std::uint64_t emitted_ = 0;
  std::vector<Extent> runs_;
};

}  // namespace bitsieve
