// Work on keys with no branch on their exact length. Lengths vary from key to key, and a mispredicted branch
// costs more than the spare loads. Each function reads up to text_slack bytes past a text's end.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "engine/support/unaligned.hpp"

namespace bitsieve {

inline constexpr std::size_t text_slack = 128;

using Window = std::uint64_t __attribute__((vector_size(16)));
inline constexpr std::size_t most_windows = 6;
inline constexpr std::size_t max_windowed_bytes = most_windows * sizeof(Window);

/// The bits that are set in any window_at(offset), over windows that cover a short text and no more.
template <class WindowAt>
std::uint64_t bits_in_windows(std::size_t size, const WindowAt& window_at) {
  static constexpr std::array<std::uint64_t, 4> ones_then_zeros{UINT64_MAX, UINT64_MAX, 0, 0};
  constexpr std::size_t a_fifth = 205;  // Of 1,024; exact for these sizes, and cheaper than a division.
  const std::size_t covered = std::min(size, sizeof(Window));
  Window bits{};
#pragma GCC unroll 6
  for (std::size_t n = 0; n < most_windows; ++n) bits |= window_at(((size - covered) * (n * a_fifth)) >> 10);
  bits &= load<Window>(reinterpret_cast<const char*>(ones_then_zeros.data()) + sizeof(Window) - covered);
  return bits[0] | bits[1];
}

inline bool equal_with_slack(const char* a, const char* b, std::size_t size) {
  if (size > max_windowed_bytes) return std::memcmp(a, b, size) == 0;
  return bits_in_windows(size, [=](std::size_t at) { return load<Window>(a + at) ^ load<Window>(b + at); }) ==
         0;
}

/// False for a long text, whatever it holds.
inline bool is_short_ascii_with_slack(std::string_view text) {
  if (text.size() > max_windowed_bytes) return false;
  return (bits_in_windows(text.size(), [=](std::size_t at) { return load<Window>(text.data() + at); }) &
          0x8080808080808080) == 0;
}

/// Returns the end of the copy, past which it may have written as much as it read.
inline char* copy_with_slack(std::string_view text, char* out) {
  if (text.size() <= max_windowed_bytes) {
    std::memcpy(out, text.data(), max_windowed_bytes);
  } else {
    std::memcpy(out, text.data(), text.size());
  }
  return out + text.size();
}

}  // namespace bitsieve
