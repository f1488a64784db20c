#include "engine/support/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/spin_mutex.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <ranges>
#include <vector>

namespace bitsieve {

unsigned available_threads() {  // Asking for more than the program allows makes TBB print a warning.
  const std::size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return static_cast<unsigned>(
      std::min(allowed, static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())));
}

void run_with_threads(unsigned threads, const std::function<void()>& body) {
  tbb::task_arena(static_cast<int>(threads)).execute(body);
}

std::size_t thread_index() { return static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()); }

void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, count),
        [&](const auto& range) { body(range.begin(), range.end()); }, context);
  });
}

void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& start,
                  const std::vector<Stage>& stages) {
  // Last freed, first reused: a thread then mostly gets back the slot that is still in its cache.
  std::vector<std::size_t> free_slots(slots);
  std::ranges::iota(std::views::reverse(free_slots), 0);
  tbb::spin_mutex mutex;

  using tbb::filter_mode;
  auto chain =
      tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, [&](tbb::flow_control& flow) {
        std::unique_lock lock(mutex);
        const std::size_t slot = free_slots.back();
        free_slots.pop_back();
        lock.unlock();
        if (!start(slot)) flow.stop();
        return slot;
      });
  for (const Stage& stage : stages) {
    const filter_mode mode = stage.ordered ? filter_mode::serial_in_order : filter_mode::parallel;
    chain = chain & tbb::make_filter<std::size_t, std::size_t>(mode, [&stage](std::size_t slot) {
              stage.step(slot);
              return slot;
            });
  }
  const auto free = tbb::make_filter<std::size_t, void>(filter_mode::parallel, [&](std::size_t slot) {
    const std::scoped_lock lock(mutex);
    free_slots.push_back(slot);
  });
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(slots, chain & free, context);
}

}  // namespace bitsieve
