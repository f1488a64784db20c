// engine/support/parallel.hpp over std::thread, for ThreadSanitizer, which cannot see how oneTBB's library
// synchronises. It orders only what that header promises, so any other sharing shows as a race.
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "engine/support/parallel.hpp"

namespace bitsieve {
namespace {

thread_local unsigned arena_threads = 4;
thread_local std::size_t own_index = 0;

/// Runs `body` on each thread of the arena, and passes on the first exception.
void on_each_thread(const std::function<void()>& body, const std::function<void()>& on_fault) {
  std::once_flag first;
  std::exception_ptr fault;
  const auto guarded = [&] {
    try {
      body();
    } catch (...) {
      std::call_once(first, [&] { fault = std::current_exception(); });
      on_fault();
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t step = 1; step < arena_threads; ++step) {
      others.emplace_back([&, threads = arena_threads, index = (own_index + step) % arena_threads] {
        arena_threads = threads;
        own_index = index;
        guarded();
      });
    }
    guarded();
  }
  if (fault) std::rethrow_exception(fault);
}

/// Lets numbered items through one at a time, in order.
class Turnstile {
 public:
  /// False if it has been closed.
  bool pass(std::size_t item, const std::function<void()>& step) {
    std::unique_lock lock(mutex_);
    turned_.wait(lock, [&] { return closed_ || next_ == item; });
    if (closed_) return false;
    step();
    ++next_;
    turned_.notify_all();
    return true;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    turned_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable turned_;
  std::size_t next_ = 0;
  bool closed_ = false;
};

}  // namespace

unsigned available_threads() { return arena_threads; }

void run_with_threads(unsigned threads, const std::function<void()>& body) {
  std::exception_ptr fault;
  std::jthread([&] {
    arena_threads = threads;
    try {
      body();
    } catch (...) {
      fault = std::current_exception();
    }
  }).join();
  if (fault) std::rethrow_exception(fault);
}

std::size_t thread_index() { return own_index; }

void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  const std::size_t threads = arena_threads;
  std::atomic<std::size_t> next = 0;
  const auto take_a_part = [&] {
    const std::size_t part = next.fetch_add(1, std::memory_order_relaxed);
    const std::size_t begin = count * part / threads;
    if (const std::size_t end = count * (part + 1) / threads; begin < end) body(begin, end);
  };
  on_each_thread(take_a_part, [] {});
}

// Each thread has a slot of its own, and takes its items through all the stages.
void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& start,
                  const std::vector<Stage>& stages) {
  std::deque<Turnstile> turnstiles(stages.size() + 1);
  std::atomic<std::size_t> items = 0;
  bool ended = false;
  const auto work = [&] {
    for (const std::size_t slot = own_index; slot < slots;) {
      const std::size_t item = items.fetch_add(1, std::memory_order_relaxed);
      bool started = false;
      turnstiles.back().pass(item, [&] {
        started = !ended && start(slot);
        ended = !started;
      });
      if (!started) return;
      for (std::size_t i = 0; i < stages.size(); ++i) {
        if (!stages[i].ordered) {
          stages[i].step(slot);
        } else if (!turnstiles[i].pass(item, [&] { stages[i].step(slot); })) {
          return;
        }
      }
    }
  };
  on_each_thread(work, [&] { std::ranges::for_each(turnstiles, &Turnstile::close); });
}

}  // namespace bitsieve
