#pragma once

#include <chrono>
#include <mutex>

#include "bitsieve/error.hpp"
#include "bitsieve/jobs.hpp"

namespace bitsieve {

/// A job's progress and cancellation. For one thread at a time, except where it says otherwise.
class Monitor {
 public:
  explicit Monitor(const Options& options) : callback_(options.progress), stop_(options.stop) {}

  Progress& progress() { return progress_; }

  /// Reports the progress, then throws Cancelled if asked to stop.
  void report() {
    last_report_ = Clock::now();
    if (callback_) callback_(progress_);
    check_stop();
  }

  /// The same, but reports only if the last report is a while ago.
  void tick() {
    if (callback_ && Clock::now() - last_report_ >= std::chrono::milliseconds(100)) report();
    check_stop();
  }

  // Reading and delivering may overlap, through these.

  /// Counts what has been read, and ticks.
  void advance(std::uint64_t rows, std::uint64_t bytes) {
    const std::scoped_lock lock(mutex_);
    progress_.rows += rows;
    progress_.bytes_read += bytes;
    tick();
  }
  void add_results(std::uint64_t results) {
    const std::scoped_lock lock(mutex_);
    progress_.results += results;
  }
  /// No progress is reported while the lock is held.
  std::unique_lock<std::mutex> hold_reports() { return std::unique_lock(mutex_); }

 private:
  using Clock = std::chrono::steady_clock;

  void check_stop() const {
    if (stop_.stop_requested()) throw Cancelled();
  }

  const std::function<void(const Progress&)>& callback_;
  std::stop_token stop_;
  std::mutex mutex_;
  Progress progress_;
  Clock::time_point last_report_;
};

}  // namespace bitsieve
