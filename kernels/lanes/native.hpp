// Picks the primitives of the back end being compiled, as `Native`, and adds the loops built on them.
#pragma once

#include "kernels/lanes/scalar.hpp"

#ifdef BITSIEVE_BACK_END_AVX512
#include "kernels/lanes/avx512.hpp"
#elifdef BITSIEVE_BACK_END_AVX2
#include "kernels/lanes/avx2.hpp"
#elifdef BITSIEVE_BACK_END_NEON
#include "kernels/lanes/neon.hpp"
#else
namespace bitsieve::kernels {
namespace {
using Native = Scalar;
}  // namespace
}  // namespace bitsieve::kernels
#endif

namespace bitsieve::kernels {
namespace {

template <class Lanes>
using WordsOf = Lanes::Words;

template <class Lanes>
constexpr unsigned all_lanes = (1U << Lanes::width) - 1;

/// Calls step(lanes, i) over [0, n): a register at a time, then a lane at a time.
template <class Step>
[[gnu::always_inline]] inline void for_lanes(size_t n, Step step) {
  const size_t whole = n - (n % Native::width);
  for (size_t i = 0; i < whole; i += Native::width) step(Native{}, i);
  for (size_t i = whole; i < n; ++i) step(Scalar{}, i);
}

/// Joins term(lanes, i) over [0, n) with join(lanes, a, b), for which `neutral` changes nothing.
template <class Term, class Join>
[[gnu::always_inline]] inline uint64_t reduce_lanes(size_t n, uint64_t neutral, Term term, Join join) {
  Native::Words running(neutral);
  size_t i = 0;
  for (; i + Native::width <= n; i += Native::width) running = join(Native{}, running, term(Native{}, i));
  uint64_t lanes[Native::width];
  Native::store(lanes, running);
  uint64_t result = neutral;
  for (const uint64_t lane : lanes) result = join(Scalar{}, result, lane);
  for (; i < n; ++i) result = join(Scalar{}, result, term(Scalar{}, i));
  return result;
}

inline constexpr auto lane_sum = [](auto /*lanes*/, auto a, auto b) { return a + b; };
inline constexpr auto lane_or = [](auto /*lanes*/, auto a, auto b) { return a | b; };
inline constexpr auto lane_min = [](auto lanes, auto a, auto b) { return lanes.min(a, b); };
inline constexpr auto lane_max = [](auto lanes, auto a, auto b) { return lanes.max(a, b); };

template <class Lanes>
size_t count_chosen(unsigned chosen) {
  return Lanes::width == 1 ? chosen : static_cast<size_t>(__builtin_popcount(chosen));
}

/// Packs the elements for which choose(lanes, words) sets a bit into `out`, which may be `in`.
template <class Element, class Choose>
[[gnu::always_inline]] inline size_t copy_chosen(const Element* in, size_t n, uint64_t* out, Choose choose) {
  size_t kept = 0;
  for_lanes(n, [&]<class L>(L lanes, size_t i) {
    const auto words = L::load(in + i);
    const unsigned chosen = choose(lanes, words);
    L::store_chosen(out + kept, words, chosen);
    kept += count_chosen<L>(chosen);
  });
  return kept;
}

/// A bit for each lane from `least` to `most`, where least <= most.
template <class Lanes>
unsigned lanes_between(WordsOf<Lanes> words, uint64_t least, uint64_t most) {
  using Words = WordsOf<Lanes>;
  return Lanes::bits(Words(most - least) < words - Words(least)) ^ all_lanes<Lanes>;
}

inline constexpr uint64_t lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};

}  // namespace
}  // namespace bitsieve::kernels
