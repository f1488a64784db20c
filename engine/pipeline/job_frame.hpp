#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "engine/pipeline/scanner.hpp"

namespace bitsieve {

/// What every job does around its own work: checks its inputs, scans them in order, and keeps its figures.
class JobFrame {
 public:
  /// Throws if an input is wrongly named, missing or also the output.
  JobFrame(const std::vector<Input>& inputs, const Output& output, const Options& options,
           const Budget& budget, const InputShare& share = {});

  /// Runs `work` on the job's threads, and gives the figures with the results that progress shows.
  Stats run(const std::function<void(Stats&)>& work);
  /// Is called ahead of each input, and may read it in the scanner's place.
  using Ahead = std::function<std::optional<InputStats>(std::size_t index)>;
  void scan(RowConsumer& consumer, KeyType type, TextMatching matching, const Ahead& ahead = nullptr);
  /// Holds the inputs to the form of a filter's keys. Call it before they are read.
  void compare_with_filter(std::string_view name, detail::KeyCells cells);
  void begin_writing();

  Workspace& workspace() { return workspace_; }
  [[nodiscard]] const LineDialect& dialect() const { return dialect_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const std::vector<Input>& inputs_;
  const Options& options_;
  InputShare share_;
  /// Of the filter's keys, if there is one.
  std::size_t filter_fields_ = 0;
  LineDialect dialect_;
  Workspace workspace_;
  Stats stats_;
};

}  // namespace bitsieve
