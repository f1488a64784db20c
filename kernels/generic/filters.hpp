// Kernels for Bloom filters. docs/filter-format.md defines each step in scalar terms.
#pragma once

#include "kernels/generic/positions.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve::kernels {
namespace {

inline void mix(const uint64_t* values, size_t n, uint64_t offset, uint64_t* out) {
  for_lanes(n, [=]<class L>(L, size_t i) {
    L::store(out + i, mixed(L::load(values + i) + WordsOf<L>(offset),
                            [](auto a, uint64_t b) { return L::multiply(a, b); }));
  });
}

inline void reduce(const uint64_t* hashes, size_t n, uint64_t range, uint64_t* out) {
  if (range >> 32 != 0) {
    for (size_t i = 0; i < n; ++i) out[i] = reduced(hashes[i], range);
    return;
  }
  const auto factor = static_cast<uint32_t>(range);
  for_lanes(n, [=]<class L>(L, size_t i) {
    const auto hash = L::load(hashes + i);
    L::store(out + i, (L::multiply_low(hash >> 32, factor) + (L::multiply_low(hash, factor) >> 32)) >> 32);
  });
}

/// for_lanes over the probes, fetching the blocks of a filter in memory some way ahead.
template <class Step>
[[gnu::always_inline]] inline void visit_blocks(Reach reach, const uint64_t* blocks, size_t n,
                                                const uint64_t* words, Step step) {
  // Measured: with so little work for each block, nearer and into the first level beats prefetch_word.
  constexpr size_t distance = 128;
  const auto fetch = [=](size_t probe) { __builtin_prefetch(words + (blocks[probe] * block_words)); };
  size_t i = 0;
  if (reach == Reach::memory) {
    for (size_t ahead = 0; ahead < n && ahead < distance; ++ahead) fetch(ahead);
    for (; i + distance + Native::width <= n; i += Native::width) {
      for (size_t lane = 0; lane < Native::width; ++lane) fetch(i + distance + lane);
      step(Native{}, i);
    }
  }
  for_lanes(n - i, [=](auto lanes, size_t offset) { step(lanes, i + offset); });
}

template <class Lanes>
constexpr bool pairs_blocks = Lanes::width >= 2 * block_words;

inline void set_blocks(Reach reach, const uint64_t* hashes, const uint64_t* blocks, size_t n,
                       uint64_t* words) {
  visit_blocks(reach, blocks, n, words, [=]<class L>(L, size_t i) {
    if constexpr (pairs_blocks<L>) {
      L::set_blocks(hashes + i, blocks + i, words);
    } else {
      for (size_t lane = 0; lane < L::width; ++lane)
        Native::set_block(hashes[i + lane], words + (blocks[i + lane] * block_words));
    }
  });
}

inline void test_blocks(Reach reach, const uint64_t* hashes, const uint64_t* blocks, size_t n,
                        const uint64_t* words, std::uint8_t* out) {
  visit_blocks(reach, blocks, n, words, [=]<class L>(L, size_t i) {
    if constexpr (pairs_blocks<L>) {
      L::test_blocks(hashes + i, blocks + i, words, out + i);
    } else {
      for (size_t lane = 0; lane < L::width; ++lane)
        out[i + lane] =
            Native::test_block(hashes[i + lane], words + (blocks[i + lane] * block_words)) ? 1 : 0;
    }
  });
}

inline uint64_t count_block_patterns(const uint64_t* words, size_t blocks) {
  uint64_t total = 0;
  for (const uint64_t* const end = words + (blocks * block_words); words < end; words += block_words) {
    uint64_t patterns = 1;
    for (size_t i = 0; i < block_words; ++i) {
      patterns *=
          static_cast<uint64_t>(__builtin_popcountll(words[i] >> 32) * __builtin_popcountll(words[i] << 32));
    }
    total += patterns;
  }
  return total;
}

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

inline constexpr FilterKernels filter_kernels{
    .mix = mix,
    .reduce = reduce,
    .set_blocks = set_blocks,
    .test_blocks = test_blocks,
    .count_block_patterns = count_block_patterns,
    .raise_counters = raise_counters,
    .lower_counters = lower_counters,
    .test_counters = test_counters,
    .add_counters = add_counters,
    .count_counters = count_counters,
};

}  // namespace
}  // namespace bitsieve::kernels
