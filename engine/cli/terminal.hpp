// What a person sees on standard error while a job runs, and after.
#pragma once

#include <chrono>
#include <string>

#include "bitsieve/jobs.hpp"

namespace bitsieve::cli {

/// One line that redraws itself, from a job's second second until it is destroyed.
class ProgressLine {
 public:
  /// If the results go to a terminal too, the line makes way for them.
  explicit ProgressLine(bool results_on_terminal) : results_on_terminal_(results_on_terminal) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  void show(const Progress& progress);
  /// Prints a message that stays.
  void say(std::string_view text);

 private:
  void erase() noexcept;

  bool results_on_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The closing line: rows, results, time and memory.
std::string tally_line(const Stats& stats, bool made_filter);

/// Writes to standard error, where a failure leaves nowhere to report it.
void tell(std::string_view text) noexcept;

}  // namespace bitsieve::cli
