#include "engine/io/recycling_writes.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "engine/io/file.hpp"

namespace bitsieve {
namespace {

/// The first call that covers a page sends it to the disk, and a later one frees it.
void uncache_latest(int descriptor) {
  constexpr off_t window_bytes = off_t{32} << 20;
  const off_t end = lseek(descriptor, 0, SEEK_CUR);
  if (end <= 0) return;  // A pipe or a device.
  const off_t bytes = std::min(end, window_bytes);
  uncache(descriptor, static_cast<std::uint64_t>(end - bytes), static_cast<std::uint64_t>(bytes));
}

}  // namespace

void RecyclingChoice::note(std::uint64_t bytes, std::chrono::nanoseconds time) {
  const auto excess = time - (static_cast<double>(bytes) * slow_byte);
  if (slow_stretches_ < evidence) {
    slow_stretches_ = excess.count() > 0 ? slow_stretches_ + 1 : 0;
  } else if (recycles()) {
    lost_ += excess;
  }
}

bool RecyclingWrites::write(int descriptor, std::string_view bytes) {
  constexpr std::uint64_t whole_stretch = std::uint64_t{4} << 20;
  const Clock::time_point start = Clock::now();
  if (!write_fully(descriptor, bytes)) return false;
  stretch_bytes_ += bytes.size();
  const bool ends_stretch = stretch_bytes_ >= whole_stretch;
  if (ends_stretch && choice_.recycles()) uncache_latest(descriptor);
  stretch_time_ += Clock::now() - start;
  if (ends_stretch) choice_.note(std::exchange(stretch_bytes_, 0), std::exchange(stretch_time_, {}));
  return true;
}

}  // namespace bitsieve
