#pragma once

#include <algorithm>
#include <array>
#include <chrono>

#include "engine/support/pages.hpp"

namespace bitsieve {

/// Picks the size of page in which the system is supplying fresh memory faster. For one thread at a time.
///
/// That is nearly always the huge one, at 0.03 s a GB against 0.3. But the host of a virtual machine may take
/// back every free huge page and charge 2 s a GB to return it, while the fragments between them stay cheap.
class PageChoice {
 public:
  using Cost = std::chrono::microseconds;
  /// While huge pages are dear, the size that has lost gets one turn in so many, as its cost may change.
  static constexpr unsigned turns_a_trial = 64;

  PageSize next() {
    if (cost_of(PageSize::huge) <= small_handicap * usual_small_cost) return PageSize::huge;
    const bool huge_wins = cost_of(PageSize::huge) <= small_handicap * cost_of(PageSize::small);
    const bool is_trial = ++turns_ % turns_a_trial == 0;
    return huge_wins != is_trial ? PageSize::huge : PageSize::small;
  }

  /// What the first touch of a huge page's worth has taken.
  void record(PageSize size, Cost cost) {
    std::array<Cost, 2>& last = last_costs_[static_cast<std::size_t>(size)];
    last = {cost, last[0]};
  }

 private:
  static constexpr Cost usual_small_cost{500};
  /// Small pages are also slower to reach at random, and to give back.
  static constexpr int small_handicap = 2;

  /// The lower of two, as one may have been timed across a switch of tasks.
  [[nodiscard]] Cost cost_of(PageSize size) const {
    return std::ranges::min(last_costs_[static_cast<std::size_t>(size)]);
  }

  std::array<std::array<Cost, 2>, 2> last_costs_{{{}, {usual_small_cost, usual_small_cost}}};
  unsigned turns_ = 0;
};

}  // namespace bitsieve
