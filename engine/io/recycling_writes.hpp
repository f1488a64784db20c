#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

namespace bitsieve {

struct WriteTime {
  /// The thread's own, which leaves out waiting for a core or a disk.
  std::chrono::nanoseconds processor{};
  std::chrono::nanoseconds wall{};

  static WriteTime now();
};

/// Decides, from the time that each stretch of a file took to write, whether to recycle its cache.
class RecyclingChoice {
 public:
  /// Measured: a byte takes 0.2 ns into memory that is at hand, and from 1 ns into what a host must supply.
  static constexpr std::chrono::duration<double, std::nano> slow_byte{0.7};
  /// So many slow stretches in a row start it.
  static constexpr int evidence = 3;
  /// It ends for good once it is so far behind slow writes, as it soon is on a slow disk.
  static constexpr std::chrono::milliseconds most_lost{50};

  void note(std::uint64_t bytes, WriteTime time);
  [[nodiscard]] bool recycles() const { return slow_stretches_ == evidence && !has_ended(); }
  [[nodiscard]] bool has_ended() const { return lost_ > most_lost; }

 private:
  int slow_stretches_ = 0;
  std::chrono::duration<double, std::nano> lost_{};
};

/// Writes to one descriptor, front to back. Where new pages of the file cache are slow to come, as when a
/// virtual machine must ask its host for them, it frees those that have reached the disk, to get them again.
class RecyclingWrites {
 public:
  using Clock = std::function<WriteTime()>;

  RecyclingWrites() = default;
  explicit RecyclingWrites(Clock clock) : clock_(std::move(clock)) {}

  /// As write_fully().
  [[nodiscard]] bool write(int descriptor, std::string_view bytes);

 private:
  Clock clock_ = WriteTime::now;
  RecyclingChoice choice_;
  enum class Target : std::uint8_t { unknown, file, uncached };
  Target target_ = Target::unknown;
  std::uint64_t stretch_bytes_ = 0;
  WriteTime stretch_time_;
};

}  // namespace bitsieve
