// The two parallel shapes that the engine uses, over oneTBB. Neither is cut short when an enclosing TBB
// algorithm is cancelled, which would pass off part of the work as the whole.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace bitsieve {

/// The threads of the calling thread's arena.
unsigned available_threads();

/// Runs `body` in an arena of its own, in which thread_index() stays below `threads`.
void run_with_threads(unsigned threads, const std::function<void()>& body);
std::size_t thread_index();

/// Calls body(begin, end) over parts of [0, count). While waiting, the caller takes on no other work.
void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

/// Calls body(begin, end) on parts of [0, count), in parallel if there are several parts of `grain`.
template <class Body>
void for_each_part(std::size_t count, std::size_t grain, const Body& body) {
  if (count < 2 * grain) {
    body(std::size_t{0}, count);
    return;
  }
  parallel_ranges((count + grain - 1) / grain, [&](std::size_t begin, std::size_t end) {
    body(begin * grain, std::min(end * grain, count));
  });
}

/// A step that each item of a pipeline goes through. An item lives in a numbered slot.
struct Stage {
  using Step = std::function<void(std::size_t slot)>;

  static Stage parallel(Step step) { return {.ordered = false, .step = std::move(step)}; }
  /// One item at a time, in the order of starting.
  static Stage in_order(Step step) { return {.ordered = true, .step = std::move(step)}; }

  bool ordered;
  Step step;
};

/// Calls start(slot), one call at a time, until it returns false, and takes each item through the stages.
void run_pipeline(std::size_t slots, const std::function<bool(std::size_t slot)>& start,
                  const std::vector<Stage>& stages);

/// Work that needs a pipeline to be empty.
struct Pause {
  std::function<bool()> wanted;
  std::function<void()> work;
};

/// The same, but whenever a pause is wanted, the items under way finish and its work runs before the next
/// starts.
inline void run_pipeline(std::size_t slots, const std::function<bool(std::size_t slot)>& start,
                         const std::vector<Stage>& stages, const Pause& pause) {
  for (bool more = true; more;) {
    if (pause.wanted()) pause.work();
    run_pipeline(slots, [&](std::size_t slot) { return !pause.wanted() && (more = start(slot)); }, stages);
  }
}

}  // namespace bitsieve
