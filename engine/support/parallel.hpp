// The two parallel shapes that the engine uses, over oneTBB. Neither is cut short when an enclosing TBB
// algorithm is cancelled, which would pass off part of the work as the whole.
#pragma once

#include <cstddef>
#include <functional>

namespace bitsieve {

/// The threads of the calling thread's arena.
unsigned available_threads();

/// Runs `body` in an arena of its own, in which thread_index() stays below `threads`.
void run_with_threads(unsigned threads, const std::function<void()>& body);
std::size_t thread_index();

/// Calls body(begin, end) over parts of [0, count). While waiting, the caller takes on no other work.
void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

/// The stages that each item of a pipeline goes through. An item lives in a numbered slot until committed.
struct Stages {
  /// One at a time: starts the next item, or returns false.
  std::function<bool(std::size_t slot)> start;
  /// In parallel.
  std::function<void(std::size_t slot)> work;
  /// One at a time, in the order of starting.
  std::function<void(std::size_t slot)> commit;
  /// In parallel, after each commit: for long work that should not hold up the order.
  std::function<void()> after_commit = [] {};
};

void run_pipeline(std::size_t slots, const Stages& stages);

}  // namespace bitsieve
