#include "bitsieve/occurrence_counter.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"
#include "engine/structures/bitmap_internals.hpp"

namespace bitsieve {
namespace {

template <class Value>
void add_batch(Bitmap& low, Bitmap& high, std::span<const Value> values) {
  BitmapInternals::require_in_range(low, values);
  BitmapInternals::expect_writes(low, values);
  BitmapInternals::expect_writes(high, values);
  write_in_stretches(low, values, [&]<class V>(const V* batch, std::size_t count) {
    active_kernels().positions<V>().count(BitmapInternals::reach(low), batch, count, 0,
                                          BitmapInternals::words(low), BitmapInternals::words(high));
  });
}

Bitmap select(const Bitmap& low, const Bitmap& high, unsigned least, unsigned most) {
  Bitmap selected(low.size());
  std::uint64_t* const out = BitmapInternals::words(selected);
  for_each_page(low.words().size(), [&](std::size_t at, std::size_t n) {
    const std::uint64_t* const low_page = low.words().data() + at;
    const std::uint64_t* const high_page = high.words().data() + at;
    if (least > 0 && all_zero(high_page, n) && (least > 1 || all_zero(low_page, n))) return;
    active_kernels().words.select_counters(low_page, high_page, n, least, most, out + at);
  });
  // The bits past the end look like values never seen.
  if (const std::uint64_t used = low.size() % 64; used != 0)
    out[low.size() / 64] &= (std::uint64_t{1} << used) - 1;
  return selected;
}

}  // namespace

OccurrenceCounter& OccurrenceCounter::add(std::uint64_t value) {
  const unsigned before = count(value);
  if (before < max_count) low_.flip(value);
  if (before == 1) high_.set(value);
  return *this;
}

OccurrenceCounter& OccurrenceCounter::add_many(std::span<const std::uint32_t> values) {
  add_batch(low_, high_, values);
  return *this;
}

OccurrenceCounter& OccurrenceCounter::add_many(std::span<const std::uint64_t> values) {
  add_batch(low_, high_, values);
  return *this;
}

OccurrenceCounter& OccurrenceCounter::operator+=(const OccurrenceCounter& other) {
  BitmapInternals::require_same_size(low_, other.low_);
  for_each_page(low_.words().size(), [&](std::size_t at, std::size_t n) {
    const std::uint64_t* const other_low = other.low_.words().data() + at;
    const std::uint64_t* const other_high = other.high_.words().data() + at;
    if (all_zero(other_low, n) && all_zero(other_high, n)) return;
    active_kernels().words.merge_counters(BitmapInternals::words(low_) + at,
                                          BitmapInternals::words(high_) + at, other_low, other_high, n);
  });
  return *this;
}

Bitmap OccurrenceCounter::exactly(unsigned times) const {
  if (times >= max_count) {
    throw BadArgument(
        fmt::format("exactly({}) cannot be told, as counting stops at 3; use at_least(3)", times));
  }
  return select(low_, high_, times, times);
}

Bitmap OccurrenceCounter::at_least(unsigned times) const {
  if (times > max_count)
    throw BadArgument(fmt::format("at_least({}) cannot be told, as counting stops at 3", times));
  return select(low_, high_, times, max_count);
}

void OccurrenceCounter::clear() { *this = OccurrenceCounter(size()); }

}  // namespace bitsieve
