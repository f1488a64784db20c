// Cuts text into records, a cache-sized piece at a time.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/formats/line_dialect.hpp"
#include "engine/support/pages.hpp"
#include "kernels/kernels.hpp"

namespace bitsieve {

using Records = kernels::Spans;

inline std::string_view record_at(const Records& records, std::size_t i) {
  return {records.text + records.begins[i], records.ends[i] - records.begins[i]};
}

class RecordCutter {
 public:
  /// Small enough that the text, its offsets and its values all stay in the first-level cache.
  static constexpr std::uint32_t piece_bytes = 8192;
  static constexpr std::size_t max_records = piece_bytes;

  explicit RecordCutter(const LineDialect& dialect);

  void start(const WholeRows& rows);

  /// The next records without their ends, comments left out; none once done(). Valid until the next call.
  Records next();
  [[nodiscard]] bool done() const { return scanned_ == text_.size(); }

  /// The number of lines in the text, once done().
  [[nodiscard]] std::uint64_t lines() const;

 private:
  std::size_t drop_comments(std::size_t count);

  const LineDialect& dialect_;
  const kernels::TextKernels& kernels_;
  Buffer<std::uint32_t> begins_{max_records + 1};
  Buffer<std::uint32_t> ends_{max_records + kernels::slack};

  std::string_view text_;
  LoneCr lone_cr_ = LoneCr::undecided;
  std::uint32_t scanned_ = 0;
  std::uint32_t next_begin_ = 0;
  std::uint64_t records_ = 0;
  bool end_supplied_ = false;
  bool in_comment_ = false;
};

}  // namespace bitsieve
