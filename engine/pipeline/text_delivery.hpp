#pragma once

#include <optional>

#include "engine/pipeline/findings.hpp"
#include "engine/pipeline/head_printer.hpp"
#include "engine/pipeline/outlet.hpp"
#include "engine/pipeline/ranking.hpp"

namespace bitsieve {

/// Prints text keys or rows, counts them, or gives them to a callback.
class TextDelivery final : public FindingSink {
 public:
  enum class Answer : std::uint8_t {
    keys,
    /// Keys that are quoted if they hold a line break.
    table_keys,
    /// The rows of inputs whose headers must agree.
    rows,
    /// The rows that a filter passes, where only tables' headers must.
    filtered_rows,
  };

  /// Opens the output, so that a bad one fails before any reading.
  TextDelivery(Workspace& workspace, const LineDialect& dialect, const Options& options, const Output& output,
               Answer answer, Label label = Label::none);

  /// For each input whose rows may be results.
  void take_header(const OpenedInput& input) { head_.take(input); }

  [[nodiscard]] bool is_live() const { return outlet_.is_live(); }
  [[nodiscard]] Wants wants() const override;
  void prepare(Findings& findings) const override;
  /// Completes the output and fills in the numbers of results.
  void finish(Stats& stats);

 private:
  void take(const Findings& findings) override;
  void flush() override { outlet_.flush(); }
  [[nodiscard]] bool is_rows() const { return answer_ == Answer::rows || answer_ == Answer::filtered_rows; }
  void print_keys(Findings& findings) const;
  void emit(const Findings& findings);
  void call_back(const Findings& findings);
  void rank(const Findings& findings, Ranking& ranking);
  void emit_ranked(Ranking& ranking);

  Workspace& workspace_;
  const LineDialect& dialect_;
  Answer answer_;
  Label label_;
  Outlet outlet_;
  HeadPrinter head_;
  std::optional<Ranking> ranking_;

  std::array<std::uint64_t, 4> by_side_{};
  std::vector<Result> results_;
  Growing<std::uint64_t> item_;
};

}  // namespace bitsieve
