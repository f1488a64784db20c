#include "engine/io/recycling_writes.hpp"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "engine/io/file.hpp"

namespace bitsieve {
namespace {

/// The first call that covers a page sends it to the disk, and a later one frees it.
void uncache_latest(int descriptor) {
  constexpr off_t window_bytes = off_t{32} << 20;
  const off_t end = lseek(descriptor, 0, SEEK_CUR);
  if (end <= 0) return;
  const off_t bytes = std::min(end, window_bytes);
  uncache(descriptor, static_cast<std::uint64_t>(end - bytes), static_cast<std::uint64_t>(bytes));
}

}  // namespace

WriteTime WriteTime::now() {
  timespec own{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
  return {.processor = std::chrono::seconds(own.tv_sec) + std::chrono::nanoseconds(own.tv_nsec),
          .wall = std::chrono::steady_clock::now().time_since_epoch()};
}

void RecyclingChoice::note(std::uint64_t bytes, WriteTime time) {
  const auto slow = static_cast<double>(bytes) * slow_byte;
  if (slow_stretches_ < evidence) {
    slow_stretches_ = time.processor > slow ? slow_stretches_ + 1 : 0;
  } else if (recycles()) {
    lost_ += time.wall - slow;
  }
}

bool RecyclingWrites::write(int descriptor, std::string_view bytes) {
  constexpr std::uint64_t whole_stretch = std::uint64_t{4} << 20;
  if (target_ == Target::unknown) target_ = is_regular(descriptor) ? Target::file : Target::uncached;
  if (target_ == Target::uncached || choice_.has_ended()) return write_fully(descriptor, bytes);
  const WriteTime start = clock_();
  if (!write_fully(descriptor, bytes)) return false;
  stretch_bytes_ += bytes.size();
  const bool ends_stretch = stretch_bytes_ >= whole_stretch;
  if (ends_stretch && choice_.recycles()) uncache_latest(descriptor);
  const WriteTime end = clock_();
  stretch_time_.processor += end.processor - start.processor;
  stretch_time_.wall += end.wall - start.wall;
  if (ends_stretch) choice_.note(std::exchange(stretch_bytes_, 0), std::exchange(stretch_time_, {}));
  return true;
}

}  // namespace bitsieve
