#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <utility>

#include "engine/support/pages.hpp"

namespace bitsieve {

/// Picks the size of page in which the system is supplying fresh memory faster. For one thread at a time.
///
/// That is nearly always the huge one, at 0.03 s a GB against 0.3. But the host of a virtual machine may take
/// back every free huge page and charge 2 s a GB to return it, while the fragments between them stay cheap.
class PageChoice {
 public:
  using Cost = std::chrono::microseconds;
  PageSize next() {
    const bool huge_wins =
        cost_of(PageSize::huge) <= small_handicap * std::max(cost_of(PageSize::small), usual_small_cost);
    turns_ = huge_wins == std::exchange(huge_won_, huge_wins) ? turns_ + 1 : 0;
    // While huge pages are dear the loser gets a turn, ever more seldom, as its cost may have changed.
    const bool is_trial = turns_ >= turns_to_first_trial && std::has_single_bit(turns_) &&
                          cost_of(PageSize::huge) > small_handicap * usual_small_cost;
    return huge_wins != is_trial ? PageSize::huge : PageSize::small;
  }

  /// What the first touch of a huge page's worth has taken.
  void record(PageSize size, Cost cost) {
    std::array<Cost, 2>& last = last_costs_[static_cast<std::size_t>(size)];
    last = {cost, last[0]};
  }

 private:
  static constexpr unsigned turns_to_first_trial = 64;
  static constexpr Cost usual_small_cost{500};
  /// Small pages are also slower to reach at random, and to give back.
  static constexpr int small_handicap = 2;

  /// The lower of two, as one may have been timed across a switch of tasks.
  [[nodiscard]] Cost cost_of(PageSize size) const {
    return std::ranges::min(last_costs_[static_cast<std::size_t>(size)]);
  }

  std::array<std::array<Cost, 2>, 2> last_costs_{};
  bool huge_won_ = true;
  /// Since the winner changed.
  unsigned turns_ = 0;
};

}  // namespace bitsieve
