// Kernels for the filters that have blocks. One loop mixes later probes, fetches nearer ones' blocks and
// visits the present ones, as each of those waits for something else: multiplies, memory, the cache.
#pragma once

#include "kernels/generic/hashes.hpp"

namespace bitsieve::kernels {
namespace {

/// The probes of one turn of the loop.
inline constexpr size_t probe_group = 8;

/// Measured: with so little work for each block, nearer and into the first level beats prefetch_word.
template <Reach Where>
constexpr size_t fetch_distance = Where == Reach::memory ? 128 : 0;

/// Takes hashes to their blocks. The scalar multiplier does it best, as it is idle and leaves an address.
template <class Word>
struct BlockFinder {
  Word* words;
  uint64_t count;
  uint64_t mask;

  Word* operator()(uint64_t hash) const { return words + (reduced(hash & mask, count) * block_words); }

  template <Reach Where>
  [[gnu::always_inline]] void fetch(const uint64_t* hashes, size_t n) const {
    if constexpr (Where == Reach::memory) {
#pragma GCC unroll 8
      for (size_t i = 0; i < n; ++i) __builtin_prefetch((*this)(hashes[i]));
    }
  }
};

/// Calls visit(lanes, hashes, i, find) for a group.
template <class Find, class Visit>
[[gnu::always_inline]] inline void visit_group(const uint64_t* hashes, size_t i, Find find, Visit visit) {
  asm("" : "+r"(hashes));  // Or GCC works out each hash's address from the ring's start.
#pragma GCC unroll 8
  for (size_t lane = 0; lane < probe_group; lane += Native::width)
    visit(Native{}, hashes + lane, i + lane, find);
}

/// For n probes from number `first` on.
template <Reach Where, class Find, class Visit>
[[gnu::always_inline]] inline void visit_hashes(const uint64_t* hashes, size_t first, size_t n, Find find,
                                                Visit visit) {
  constexpr size_t distance = fetch_distance<Where>;
  find.template fetch<Where>(hashes, n < distance ? n : distance);
  size_t i = 0;
  for (; i + distance + probe_group <= n; i += probe_group) {
    find.template fetch<Where>(hashes + i + distance, probe_group);
    visit_group(hashes + i, first + i, find, visit);
  }
  for_lanes(n - i, [=](auto lanes, size_t at) { visit(lanes, hashes + i + at, first + i + at, find); });
}

/// Mixes a group at a time in three stages, so that no turn of the loop waits for its own multiplies.
class MixingLine {
 public:
  /// What goes in comes out this many values later.
  static constexpr size_t length = 2 * probe_group;

  explicit MixingLine(uint64_t offset) : offset_(offset) {}

  [[gnu::always_inline]] void advance(const uint64_t* values, uint64_t* hashes) {
#pragma GCC unroll 8
    for (size_t i = 0; i < registers; ++i) {
      Native::store(hashes + (i * Native::width), Mixer<Native>::finish(twice_[i]));
      twice_[i] = Mixer<Native>::second_round(once_[i]);
      once_[i] = Mixer<Native>::first_round(Native::load(values + (i * Native::width)) + offset_);
    }
  }

 private:
  static constexpr size_t registers = probe_group / Native::width;
  Native::Words offset_;
  Native::Words once_[registers] = {};
  Native::Words twice_[registers] = {};
};

template <Reach Where, class Find, class Visit>
[[gnu::always_inline]] inline void visit_mixes(const Probes& probes, Find find, Visit visit) {
  constexpr size_t distance = fetch_distance<Where>;
  constexpr size_t lead = distance + (4 * probe_group);  // So that a hash is stored well before it is read.
  constexpr size_t intake = lead + MixingLine::length;
  constexpr size_t ring_size = 256;
  static_assert(intake + probe_group <= ring_size);
  alignas(64) uint64_t ring[ring_size];

  const auto [values, n, offset] = probes;
  size_t i = 0;
  if (n >= intake + probe_group) {
    mix(values, lead, offset, ring);
    find.template fetch<Where>(ring, distance);
    MixingLine line(offset);
    for (size_t at = lead; at < intake; at += probe_group) line.advance(values + at, ring + at);
    for (; i + intake + probe_group <= n; i += probe_group) {
      line.advance(values + i + intake, ring + ((i + lead) % ring_size));
      find.template fetch<Where>(ring + ((i + distance) % ring_size), probe_group);
      visit_group(ring + (i % ring_size), i, find, visit);
    }
  }
  mix(values + i, n - i, offset, ring);
  visit_hashes<Where>(ring, i, n - i, find, visit);
}

template <Reach Where, bool Masks, class Word, class Visit>
[[gnu::noinline]] void visit_many(const Probes& probes, const Blocks& blocks, Word* words, Visit visit) {
  // Measured: a mask that the compiler does not know costs a tenth.
  const BlockFinder<Word> find{
      .words = words, .count = blocks.count, .mask = Masks ? blocks.mask : UINT64_MAX};
  if (probes.offset == 0) {
    visit_hashes<Where>(probes.values, 0, probes.count, find, visit);
  } else {
    visit_mixes<Where>(probes, find, visit);
  }
}

template <class Word, class Visit>
[[gnu::always_inline]] inline void visit_blocks(const Probes& probes, const Blocks& blocks, Word* words,
                                                Visit visit) {
  const bool masks = blocks.mask != UINT64_MAX;
  if (probes.offset == 0 && probes.count == 1) {  // A single key should not pay for the loops' set-up.
    visit(Scalar{}, probes.values, 0,
          BlockFinder<Word>{.words = words, .count = blocks.count, .mask = blocks.mask});
  } else if (blocks.reach == Reach::memory) {
    masks ? visit_many<Reach::memory, true>(probes, blocks, words, visit)
          : visit_many<Reach::memory, false>(probes, blocks, words, visit);
  } else {
    masks ? visit_many<Reach::cache, true>(probes, blocks, words, visit)
          : visit_many<Reach::cache, false>(probes, blocks, words, visit);
  }
}

template <class Lanes>
constexpr bool pairs_blocks = Lanes::width >= 2 * block_words;

inline void set_blocks(const Probes& probes, const Blocks& blocks, uint64_t* words) {
  visit_blocks(probes, blocks, words, []<class L>(L, const uint64_t* hashes, size_t, auto find) {
    if constexpr (pairs_blocks<L>) {
      L::set_blocks(hashes, find);
    } else {
      for (size_t lane = 0; lane < L::width; ++lane) Native::set_block(hashes[lane], find(hashes[lane]));
    }
  });
}

inline void test_blocks(const Probes& probes, const Blocks& blocks, const uint64_t* words,
                        std::uint8_t* out) {
  visit_blocks(probes, blocks, words, [=]<class L>(L, const uint64_t* hashes, size_t i, auto find) {
    if constexpr (pairs_blocks<L>) {
      L::test_blocks(hashes, find, out + i);
    } else {
      for (size_t lane = 0; lane < L::width; ++lane)
        out[i + lane] = Native::test_block(hashes[lane], find(hashes[lane])) ? 1 : 0;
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

}  // namespace
}  // namespace bitsieve::kernels
