#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/pipeline/outlet.hpp"
#include "engine/pipeline/ranking.hpp"
#include "engine/pipeline/rule.hpp"
#include "engine/pipeline/tally/selection.hpp"

namespace bitsieve {

/// Selects the answer from the final tallies, and prints it, counts it or gives it to a callback.
class NumberDelivery final : public TallySink {
 public:
  /// Opens the output, so that a bad one fails before any reading.
  NumberDelivery(Workspace& workspace, const Rule& rule, KeyType type, const Options& options,
                 const Output& output);

  /// Says whose tallies come next.
  void set_negative(bool negative) { negative_ = negative; }
  void prepare(std::size_t slot, const Tally& tally) override;
  void commit(std::size_t slot) override;
  /// Completes the output and fills in the numbers of results.
  void finish(Stats& stats);

 private:
  /// Printed lines that wait to be written.
  class Text {
   public:
    void reset(std::size_t capacity);
    [[nodiscard]] bool has_room_for(std::uint64_t lines) const;
    void print(const NumberPrinter& printer, const ResultBatch& batch);
    void write_to(Outlet& outlet);

   private:
    Buffer<char> buffer_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
  };

  struct Slot {
    Selection selection;
    Text text;
    std::array<std::uint64_t, 2> one_sided{};
  };

  ResultBatch next_batch(Selection& selection) const;
  void emit(const ResultBatch& batch);
  void call_back(const ResultBatch& batch);
  void emit_ranked(Ranking& ranking);

  Workspace& workspace_;
  const Rule& rule_;
  NumberPrinter printer_;
  Outlet outlet_;
  std::optional<Ranking> ranking_;
  bool negative_ = false;

  std::vector<Slot> slots_;
  Text ordered_text_;
  std::vector<Result> results_;

  std::array<std::uint64_t, 2> one_sided_{};
};

}  // namespace bitsieve
