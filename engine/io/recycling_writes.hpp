#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace bitsieve {

/// Decides, from the time that each stretch of a file took to write, whether to recycle its cache.
class RecyclingChoice {
 public:
  /// Measured: a byte takes 0.2 ns into memory that is at hand, and from 1 ns into what a host must supply.
  static constexpr std::chrono::duration<double, std::nano> slow_byte{0.7};
  /// So many slow stretches in a row start it. A single one may only have lost its core.
  static constexpr int evidence = 3;
  /// It ends for good once it is so far behind slow writes, as it soon is on a slow disk.
  static constexpr std::chrono::milliseconds most_lost{50};

  void note(std::uint64_t bytes, std::chrono::nanoseconds time);
  [[nodiscard]] bool recycles() const { return slow_stretches_ == evidence && lost_ <= most_lost; }

 private:
  int slow_stretches_ = 0;
  std::chrono::duration<double, std::nano> lost_{};
};

/// Writes to one descriptor, front to back. Where new pages of the file cache are slow to come, as when a
/// virtual machine must ask its host for them, it frees those that have reached the disk, to get them again.
class RecyclingWrites {
 public:
  RecyclingWrites() = default;
  explicit RecyclingWrites(RecyclingChoice choice) : choice_(choice) {}

  /// As write_fully().
  [[nodiscard]] bool write(int descriptor, std::string_view bytes);

 private:
  using Clock = std::chrono::steady_clock;

  RecyclingChoice choice_;
  std::uint64_t stretch_bytes_ = 0;
  Clock::duration stretch_time_{};
};

}  // namespace bitsieve
