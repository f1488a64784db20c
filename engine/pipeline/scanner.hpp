// Reads inputs in blocks and cuts them into rows, in parallel.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "engine/formats/line_reader.hpp"
#include "engine/formats/row_framer.hpp"
#include "engine/formats/table_reader.hpp"
#include "engine/pipeline/input_opener.hpp"
#include "engine/support/per_thread.hpp"

namespace bitsieve {

/// The part of its input that a task on a cluster reads: the lines that begin in [begin, end).
struct InputShare {
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
  /// The whole job has other inputs.
  bool of_several = false;
  /// The most fields that an input of the whole job has.
  std::size_t fields = 0;
};

/// Takes the rows of the inputs. A block of rows lives in a numbered slot, and its texts stay valid through
/// the last of the later stages, though the text of its keys may move until end_block().
class RowConsumer {
 public:
  RowConsumer() = default;
  RowConsumer(const RowConsumer&) = delete;
  RowConsumer& operator=(const RowConsumer&) = delete;
  virtual ~RowConsumer() = default;

  /// Whether the results for this input's rows can be seen while it is read.
  [[nodiscard]] virtual bool answers_at_once(std::size_t /*index*/) const { return false; }
  /// Called alone, ahead of each input's rows.
  virtual void begin_input(std::size_t /*index*/, const OpenedInput& /*input*/) {}
  /// Called for many slots at once, a piece at a time.
  virtual void take(std::size_t slot, const Rows& rows, RowReport& report) = 0;
  virtual void end_block(std::size_t /*slot*/) {}
  /// What each block goes through once it is known that no fault comes before it or in it.
  virtual std::vector<Stage> later_stages() { return {}; }
  /// If this holds, reading stops, while_paused() runs alone, and reading goes on.
  [[nodiscard]] virtual bool wants_pause() const { return false; }
  virtual void while_paused() {}
};

/// Blocks are read in parallel, framed to whole rows in order, and cut in parallel. Lines are numbered in
/// order after that, so the first fault in the input is the one reported.
class Scanner {
 public:
  Scanner(Workspace& workspace, const LineDialect& dialect, const Options& options, const KeyRules& rules,
          RowConsumer& consumer);

  InputStats scan(const Input& input, std::size_t index, const InputShare& share);

 private:
  struct Block {
    Buffer<char> buffer;
    std::span<char> bytes;
    std::optional<std::uint64_t> reserved_at;
    std::uint64_t bytes_consumed = 0;
    bool last = false;
    WholeRows rows;
    Bytes long_rows;
    Bytes key_text;
    std::uint64_t lines = 0;
    RowReport report;
    /// What went wrong within its rows, and just after them.
    std::exception_ptr fault_within;
    std::exception_ptr fault_after;
  };

  void jump_to(const Input& input, const InputShare& share);
  bool start(Block& block);
  void read(Block& block) const;
  void frame(Block& block);
  void cut(std::size_t slot);
  void account(Block& block);
  void release(Block& block) const;
  /// Gives a fault its file and line. Offsets count from the start of `rows`, which is on line_.
  void rethrow_located(const std::exception_ptr& fault, const WholeRows& rows) const;

  Workspace& workspace_;
  const LineDialect& dialect_;
  const Options& options_;
  RowConsumer& consumer_;
  std::vector<Block> blocks_;
  RowFramer framer_;
  InputOpener opener_;
  PerThread<LineReader> line_readers_;
  PerThread<TableReader> table_readers_;

  // The input being read.
  OpenedInput input_;
  InputStats stats_;
  bool started_ = false;
  bool ended_ = false;
  bool framing_failed_ = false;
  std::uint64_t line_ = 1;
  /// Those that a jump has passed, which are counted only for an error.
  std::function<std::uint64_t()> lines_passed_;
};

}  // namespace bitsieve
