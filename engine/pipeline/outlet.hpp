#pragma once

#include "engine/formats/number_printer.hpp"
#include "engine/io/gathering_writer.hpp"
#include "engine/pipeline/workspace.hpp"

namespace bitsieve {

/// Where a job's results go, whatever their kind: to a writer, to a callback, or only into a count. For one
/// thread at a time.
class Outlet {
 public:
  /// Opens the output.
  Outlet(Workspace& workspace, const Options& options, const Output& output);

  /// Whether more than their number is wanted, and whether as text.
  [[nodiscard]] bool lists_results() const { return lists_results_; }
  [[nodiscard]] bool prints() const { return lists_results_ && callback_ == nullptr; }
  /// Whether a result can be seen before the job ends.
  [[nodiscard]] bool is_live() const { return lists_results_ && !replaces_file_; }

  /// Counts those that --top lets through.
  void count(std::uint64_t results);
  [[nodiscard]] std::uint64_t results() const { return results_; }

  void write(std::string_view bytes) { writer_.write(bytes); }
  /// Lets out what has been written, as more may be long in coming.
  void flush() { writer_.flush(); }
  void call_back(std::span<const Result> results);
  /// Completes the output and fills in the numbers of results.
  void finish(Stats& stats, Label label, std::uint64_t left_only, std::uint64_t right_only);

 private:
  Monitor& monitor_;
  const Options& options_;
  const Output::Callback* callback_;
  GatheringWriter writer_;
  bool lists_results_;
  bool replaces_file_ = false;
  std::uint64_t results_ = 0;
};

}  // namespace bitsieve
