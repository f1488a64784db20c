// Kernels for the 4-bit counters of a counting filter.
#pragma once

#include "kernels/generic/positions.hpp"

namespace bitsieve::kernels {
namespace {

/// Calls visit(i, word, unit) for each counter, where `unit` is its lowest bit.
template <class Visit>
[[gnu::always_inline]] inline void visit_counters(Reach reach, const uint64_t* counters, size_t n,
                                                  const uint64_t* words, Visit visit) {
  const size_t ahead = reach == Reach::memory ? prefetch_distance : n;
  for (size_t i = 0; reach == Reach::memory && i < ahead && i < n; ++i)
    prefetch_word(words + (counters[i] / 16));
  for (size_t i = 0; i < n; ++i) {
    if (i + ahead < n) prefetch_word(words + (counters[i + ahead] / 16));
    if (!visit(i, counters[i] / 16, uint64_t{1} << (counters[i] % 16 * 4))) return;
  }
}

inline void raise_counters(Reach reach, const uint64_t* counters, size_t n, uint64_t* words) {
  visit_counters(reach, counters, n, words, [=](size_t, size_t word, uint64_t unit) {
    words[word] += (~words[word] & (15 * unit)) != 0 ? unit : 0;
    return true;
  });
}

inline size_t lower_counters(Reach reach, const uint64_t* counters, size_t n, uint64_t* words) {
  size_t lowered = 0;
  visit_counters(reach, counters, n, words, [&](size_t, size_t word, uint64_t unit) {
    if ((words[word] & (15 * unit)) == 0) return false;
    words[word] -= (~words[word] & (15 * unit)) != 0 ? unit : 0;
    ++lowered;
    return true;
  });
  return lowered;
}

inline void test_counters(Reach reach, const uint64_t* counters, size_t n, const uint64_t* words,
                          std::uint8_t* out) {
  visit_counters(reach, counters, n, words, [=](size_t i, size_t word, uint64_t unit) {
    out[i] = (words[word] & (15 * unit)) != 0 ? 1 : 0;
    return true;
  });
}

// Adds the low three bits of each counter, then works out the top bit and whether it carries.
inline void add_counters(uint64_t* words, const uint64_t* other, size_t n) {
  for_lanes(n, [=]<class L>(L, size_t i) {
    const WordsOf<L> top(each_byte(0x88));
    const auto a = L::load(words + i);
    const auto b = L::load(other + i);
    const auto low_sum = (a & ~top) + (b & ~top);
    const auto full = ((a & b) | ((a | b) & low_sum)) & top;
    L::store(words + i, (low_sum ^ ((a ^ b) & top)) | full | (full - (full >> 3)));
  });
}

inline uint64_t count_counters(const uint64_t* words, size_t n) {
  const auto in_use = [=]<class L>(L, size_t i) {
    const auto word = L::load(words + i);
    const auto pairs = word | (word >> 2);
    return L::popcount((pairs | (pairs >> 1)) & WordsOf<L>(each_byte(0x11)));
  };
  return reduce_lanes(n, 0, in_use, lane_sum);
}

}  // namespace
}  // namespace bitsieve::kernels
