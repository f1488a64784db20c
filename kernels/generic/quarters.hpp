// Kernels on lists of unaligned 16-bit values, as Roaring's arrays hold them.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

using EightQuarters = std::uint16_t __attribute__((vector_size(16)));

template <class Value = std::uint16_t>
Value load_quarters(const char* quarters, size_t i) {
  Value value;
  __builtin_memcpy(&value, quarters + (2 * i), sizeof value);
  return value;
}

// The last few go in whole steps, since most containers of a sparse set have a value or two and a loop's end
// would be mispredicted.
inline bool quarters_rise(const char* quarters, size_t n) {
  const size_t bulk = (n - 1) / 32 * 32;
  std::uint16_t bulk_falls = 0;
  for (size_t i = 0; i < bulk; ++i)
    bulk_falls |= static_cast<std::uint16_t>(load_quarters(quarters, i) >= load_quarters(quarters, i + 1));

  const EightQuarters lanes{0, 1, 2, 3, 4, 5, 6, 7};
  EightQuarters falls{};
  for (size_t i = bulk; i < n; i += 8) {
    const auto pairs = static_cast<std::uint16_t>(Scalar::min(n - 1 - i, 8));
    falls |= __builtin_convertvector(
        (load_quarters<EightQuarters>(quarters, i) >= load_quarters<EightQuarters>(quarters, i + 1)) &
            (lanes < pairs),
        EightQuarters);
  }
  uint64_t halves[2];
  __builtin_memcpy(halves, &falls, sizeof halves);
  return (halves[0] | halves[1] | bulk_falls) == 0;
}

inline void widen_quarters(const char* __restrict quarters, size_t n, uint64_t base,
                           uint64_t* __restrict out) {
  for (size_t i = 0; i < n; i += 8) {
    for (size_t lane = i; lane != i + 8; ++lane) out[lane] = base + load_quarters(quarters, lane);
  }
}

// By bytes, as neighbours in one word would each wait for the store before.
inline void set_quarters(const char* quarters, size_t n, uint64_t* words) {
  auto* const bytes = reinterpret_cast<unsigned char*>(words);
#pragma GCC unroll 4
  for (size_t i = 0; i < n; ++i) {
    const unsigned value = load_quarters(quarters, i);
    bytes[value / 8] |= static_cast<unsigned char>(1U << (value % 8));
  }
}

inline size_t copy_set_quarters(const char* quarters, size_t n, const uint64_t* words, std::uint16_t* out) {
  size_t kept = 0;
  for (size_t i = 0; i < n; ++i) {
    const std::uint16_t value = load_quarters(quarters, i);
    out[kept] = value;
    kept += (words[value / 64] >> (value % 64)) & 1;
  }
  return kept;
}

inline size_t keep_common_quarters(std::uint16_t* values, size_t n, const char* quarters, size_t count) {
  constexpr size_t step = 32;
  size_t kept = 0;
  for (size_t i = 0, at = 0; i < n; ++i) {
    const std::uint16_t value = values[i];
    while (at + step < count && load_quarters(quarters, at + step - 1) < value) at += step;
    const char* const here = quarters + (2 * at);
    const uint64_t equal = Native::match(here, static_cast<char>(value)) &
                           (Native::match(here, static_cast<char>(value >> 8)) >> 1);
    values[kept] = value;
    kept += (equal & (each_byte(0x55) >> (2 * (step - Scalar::min(count - at, step))))) != 0 ? 1U : 0U;
  }
  return kept;
}

inline constexpr QuarterKernels quarter_kernels{
    .rise = quarters_rise,
    .widen = widen_quarters,
    .set = set_quarters,
    .copy_set = copy_set_quarters,
    .keep_common = keep_common_quarters,
};

}  // namespace
}  // namespace bitsieve::kernels
