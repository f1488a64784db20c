#pragma once

#include <chrono>

#include "bitsieve/output.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// Joins small pieces on their way to a plain file, which takes large writes with less work. No piece is
/// split, so the lines of jobs that share a file stay whole. For one thread at a time.
class GatheringWriter {
 public:
  static constexpr std::size_t most_held = std::size_t{1} << 20;
  /// Measured: copying larger ones, and the longer wait for their write, cost more than joining saves.
  static constexpr std::size_t largest_piece = std::size_t{128} << 10;
  static constexpr std::chrono::milliseconds no_patience{0};
  static constexpr std::chrono::milliseconds usual_patience{50};

  /// What has been held for `patience` goes out with the next piece.
  GatheringWriter(const Output& output, std::chrono::milliseconds patience);
  GatheringWriter(const GatheringWriter&) = delete;
  GatheringWriter& operator=(const GatheringWriter&) = delete;
  /// Writes what is held, so that a job that fails has printed what it found.
  ~GatheringWriter();

  void write(std::string_view piece);
  /// Writes what is held. Call it when there is nothing to add for now.
  void flush();
  void commit();

 private:
  using Clock = std::chrono::steady_clock;

  Writer writer_;
  Clock::duration patience_;
  Bytes held_;
  Clock::time_point due_;
};

}  // namespace bitsieve
