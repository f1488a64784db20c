// Work on keys with no branch on their exact length. Lengths vary from key to key, and a mispredicted branch
// costs more than the spare loads. Each function reads up to text_slack bytes past a text's end.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace bitsieve {

inline constexpr std::size_t text_slack = 128;

using Window = std::array<std::uint64_t, 2>;
inline constexpr std::size_t most_windows = 6;
inline constexpr std::size_t max_windowed_bytes = most_windows * sizeof(Window);

inline Window load_window(const char* from) {
  Window window;
  std::memcpy(window.data(), from, sizeof window);
  return window;
}

/// A text that is shorter than a window, then zeros.
inline Window only_window(const char* text, std::size_t size) {
  static constexpr std::array<std::uint64_t, 4> ones_then_zeros{UINT64_MAX, UINT64_MAX, 0, 0};
  const Window mask =
      load_window(reinterpret_cast<const char*>(ones_then_zeros.data()) + sizeof(Window) - size);
  const Window window = load_window(text);
  return {window[0] & mask[0], window[1] & mask[1]};
}

/// One of the windows that cover a longer text, evenly spaced.
inline Window nth_window(const char* text, std::size_t size, std::size_t n) {
  constexpr std::size_t a_fifth = 205;  // Of 1,024; exact for these sizes, and cheaper than a division.
  return load_window(text + (((size - sizeof(Window)) * (n * a_fifth)) >> 10));
}

inline bool equal_with_slack(const char* a, const char* b, std::size_t size) {
  if (size > max_windowed_bytes) return std::memcmp(a, b, size) == 0;
  const auto difference = [](Window x, Window y) { return (x[0] ^ y[0]) | (x[1] ^ y[1]); };
  if (size < sizeof(Window)) return difference(only_window(a, size), only_window(b, size)) == 0;
  std::uint64_t differences = 0;
#pragma GCC unroll 6
  for (std::size_t n = 0; n < most_windows; ++n)
    differences |= difference(nth_window(a, size, n), nth_window(b, size, n));
  return differences == 0;
}

/// False for a long text, whatever it holds.
inline bool is_short_ascii_with_slack(std::string_view text) {
  if (text.size() > max_windowed_bytes) return false;
  std::uint64_t seen = 0;
  const auto see = [&](Window window) { seen |= window[0] | window[1]; };
  if (text.size() < sizeof(Window)) see(only_window(text.data(), text.size()));
  for (std::size_t n = 0; text.size() >= sizeof(Window) && n < most_windows; ++n)
    see(nth_window(text.data(), text.size(), n));
  return (seen & 0x8080808080808080) == 0;
}

/// Returns the end of the copy, past which it may have written as much as it read.
inline char* copy_with_slack(std::string_view text, char* out) {
  if (text.size() <= sizeof(Window)) {
    std::memcpy(out, text.data(), sizeof(Window));
  } else if (text.size() <= max_windowed_bytes) {
    std::memcpy(out, text.data(), max_windowed_bytes);
  } else {
    std::memcpy(out, text.data(), text.size());
  }
  return out + text.size();
}

}  // namespace bitsieve
