// Kernels that find where records and cells begin and end.
#pragma once

#include "kernels/lanes/native.hpp"

namespace bitsieve::kernels {
namespace {

/// As append_ones, by the way that suits lines of eight bytes or more where the back end has one.
template <class L>
uint32_t* append_ends(uint64_t found, uint32_t base, uint32_t* out) {
  if constexpr (requires { L::append_spaced_ones(found, base, out); }) {
    return L::append_spaced_ones(found, base, out);
  } else {
    return L::append_ones(found, base, out);
  }
}

inline FoundEnds find_ends(const char* text, uint32_t from, uint32_t to, EndBytes bytes, uint32_t* ends) {
  const bool one_byte = bytes.first == bytes.second && bytes.first == bytes.third;
  uint32_t* out = ends;
  uint64_t returns = 0;
  for (; to - from >= 64; from += 64) {
    const char* const here = text + from;
    uint64_t found = Native::match(here, bytes.first);
    if (!one_byte) found |= Native::match(here, bytes.second) | Native::match(here, bytes.third);
    returns |= Native::match(here, '\r');
    out = append_ends<Native>(found, from, out);
  }
  for (; from < to; ++from) {
    const char byte = text[from];
    if (byte == bytes.first || byte == bytes.second || byte == bytes.third) *out++ = from;
    if (byte == '\r') returns = 1;
  }
  return {.count = static_cast<size_t>(out - ends), .saw_carriage_return = returns != 0};
}

inline void follow_ends(const uint32_t* __restrict ends, size_t n, uint32_t* __restrict begins) {
  for (size_t i = 0; i < n; ++i) begins[i] = ends[i] + 1;
}

inline void mark_bytes(const char* text, size_t n, ByteSet set, uint64_t* marks) {
  const auto mark = [=](const char* here) {
    return Native::match(here, set.bytes[0]) | Native::match(here, set.bytes[1]) |
           Native::match(here, set.bytes[2]) | Native::match(here, set.bytes[3]);
  };
  for (; n >= 64; n -= 64, text += 64) *marks++ = mark(text);
  if (n == 0) return;
  char last[64] = {};
  __builtin_memcpy(last, text, n);
  *marks = mark(last) & ((uint64_t{1} << n) - 1);
}

}  // namespace
}  // namespace bitsieve::kernels
