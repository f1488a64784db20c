// Reads inputs in blocks and cuts them into records, in parallel.
#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <vector>

#include "engine/formats/record_cutter.hpp"
#include "engine/formats/row_report.hpp"
#include "engine/io/byte_source.hpp"
#include "engine/pipeline/workspace.hpp"
#include "engine/support/per_thread.hpp"

namespace bitsieve {

/// Takes the records of the inputs.
class RecordConsumer {
 public:
  RecordConsumer() = default;
  RecordConsumer(const RecordConsumer&) = delete;
  RecordConsumer& operator=(const RecordConsumer&) = delete;
  virtual ~RecordConsumer() = default;

  /// Whether an input's first record that is not blank names the column.
  [[nodiscard]] virtual bool is_header(std::string_view record) const = 0;
  /// Gets that record, or a declared header, from the input of this index.
  virtual void take_header(const Records& /*header*/, std::size_t /*input*/, bool /*declared*/) {}
  /// Called on many threads at once. Blank records are the consumer's to skip.
  virtual void take(const Records& records, RowReport& report) = 0;
  /// Called with each report that take() has filled, one at a time, in input order.
  virtual void commit(const RowReport& /*report*/) {}
  /// Called on many threads at once, where a delay holds up no other thread.
  virtual void between_blocks() {}
  /// If this holds, reading stops, while_paused() runs alone, and reading goes on.
  [[nodiscard]] virtual bool wants_pause() const { return false; }
  virtual void while_paused() {}
};

/// A block is any stretch of bytes. Its body, the records that lie wholly within it, is cut in parallel.
/// Its two ends are joined to their neighbours' in input order, which is also where lines are numbered, so
/// the first fault in the input is the one reported.
class Scanner {
 public:
  Scanner(Workspace& workspace, const LineDialect& dialect, const Options& options, RecordConsumer& consumer);

  InputStats scan(const Input& input, std::size_t index);

 private:
  struct Block {
    Buffer<char> buffer;
    std::span<char> bytes;
    std::optional<std::uint64_t> reserved_at;
    std::uint64_t bytes_consumed = 0;
    std::exception_ptr failure;
    std::string_view body;
    std::uint64_t body_lines = 0;
    RowReport report;
  };

  bool start_block(Block& block);
  void cut_body(Block& block);
  void commit_block(Block& block);

  /// Appends to the unfinished record, and cuts the records that this completes.
  /// `ends_record` says that the last byte ends one, even if it is a CR.
  void join(std::string_view bytes, bool ends_record = false);
  void cut_carried(std::string_view text);
  /// Returns the first row if it is no header.
  std::optional<std::string_view> drop_header(Records& records);
  void account(std::string_view text, std::uint64_t lines, const RowReport& report,
               bool maybe_header = false);
  [[nodiscard]] std::string located(std::uint64_t line, std::string_view message) const;
  [[noreturn]] void refuse_long_row() const;

  Workspace& workspace_;
  const LineDialect& dialect_;
  const Options& options_;
  RecordConsumer& consumer_;
  std::vector<Block> blocks_;
  PerThread<RecordCutter> cutters_;
  RecordCutter carry_cutter_;
  std::string carry_;  // The text margin, then the unfinished record.

  // The input being read.
  std::unique_ptr<ByteSource> source_;
  std::size_t index_ = 0;
  InputStats stats_;
  bool ended_ = false;
  bool at_last_row_ = false;
  bool declared_header_ = false;
  std::uint64_t line_ = 1;
  std::atomic<bool> past_header_ = false;
  std::atomic<LoneCr> lone_cr_ = LoneCr::undecided;
};

}  // namespace bitsieve
