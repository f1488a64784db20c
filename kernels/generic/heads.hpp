// Kernels on the first bytes of texts, with no branch on their lengths.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

struct OnesThenZeros {
  alignas(64) char bytes[2 * head_bytes] = {};

  constexpr OnesThenZeros() {
    for (size_t i = 0; i < head_bytes; ++i) bytes[i] = static_cast<char>(0xFF);
  }
};
inline constexpr OnesThenZeros ones_then_zeros;

/// Lane k has the sum for text i + k over its first `Words` words.
template <class L, size_t Words, size_t Texts = L::width>
[[gnu::always_inline]] inline WordsOf<L> sum_head_lanes(const Spans& texts, size_t i,
                                                        const uint64_t* secrets) {
  if constexpr (Texts > 1) {
    return L::add_pairs(sum_head_lanes<L, Words, Texts / 2>(texts, i, secrets),
                        sum_head_lanes<L, Words, Texts / 2>(texts, i + (Texts / 2), secrets));
  } else {
    const char* const text = texts.text + texts.begins[i];
    const char* const mask =
        ones_then_zeros.bytes + head_bytes - Scalar::min(texts.ends[i] - texts.begins[i], head_bytes);
    auto sum = WordsOf<L>(uint64_t{0});
#pragma GCC unroll 16
    for (size_t word = 0; word < Words; word += L::width) {
      const auto bytes = L::load(text + (8 * word)) & L::load(mask + (8 * word));
      sum = sum + L::multiply_own_halves(bytes ^ L::load(secrets + word));
    }
    return sum;
  }
}

/// No text is longer than `Needed` words, unless those are the whole head.
template <size_t Needed>
void sum_heads_of(const Spans& spans, const uint64_t* __restrict secrets, uint64_t* __restrict sums) {
  constexpr size_t words = (Needed + Native::width - 1) / Native::width * Native::width;
  const Spans texts = spans;
  uint64_t of_padding = 0;
  for (size_t word = words; word < head_bytes / 8; ++word)
    of_padding += Scalar::multiply_own_halves(secrets[word]);
  for_lanes(texts.count, [&]<class L>(L, size_t i) {
    const auto sizes = L::load(texts.ends + i) - L::load(texts.begins + i);
    L::store(sums + i, sum_head_lanes<L, words>(texts, i, secrets) + sizes + WordsOf<L>(of_padding));
  });
}

inline size_t sum_heads(const Spans& texts, const uint64_t* secrets, uint64_t* sums) {
  uint32_t longest = 0;
  for (size_t i = 0; i < texts.count; ++i) {
    const uint32_t size = texts.ends[i] - texts.begins[i];
    longest = size > longest ? size : longest;
  }
  if (longest <= 32) {
    sum_heads_of<4>(texts, secrets, sums);
  } else if (longest <= 64) {
    sum_heads_of<8>(texts, secrets, sums);
  } else if (longest <= 96) {
    sum_heads_of<12>(texts, secrets, sums);
  } else {
    sum_heads_of<16>(texts, secrets, sums);
  }
  return longest;
}

inline void skip_stem(const Spans& spans, const char* __restrict stem, uint32_t stem_bytes,
                      uint32_t* __restrict rests) {
  const Spans texts = spans;
  for (size_t i = 0; i < texts.count; ++i) {
    const char* const text = texts.text + texts.begins[i];
    unsigned equal = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < 64; at += 8 * Native::width)
      equal |= Native::equal_halves(Native::load(text + at), Native::load(stem + at)) << (at / 4);
    rests[i] = static_cast<uint32_t>(__builtin_ctz(~equal));
  }
  // A loop of its own, which the compiler can vectorise.
  const auto least = [](uint32_t a, uint32_t b) { return a < b ? a : b; };
  for (size_t i = 0; i < texts.count; ++i)
    rests[i] =
        texts.begins[i] + (4 * least(rests[i], least(texts.ends[i] - texts.begins[i], stem_bytes) / 4));
}

inline constexpr HeadKernels head_kernels{.sum = sum_heads, .skip_stem = skip_stem};

}  // namespace
}  // namespace bitsieve::kernels
