/// The kinds of key.
#pragma once

#include <cstdint>
#include <string_view>

namespace bitsieve {

/// The numbers stand in filter files.
enum class KeyType : std::uint8_t {
  text = 0,      ///< Any bytes.
  integer = 1,   ///< From -2^63 to 2^64-1; in files, in decimal.
  ipv4 = 2,      ///< In files, a dotted quad.
  floating = 3,  ///< For filters in the library only.
};

/// "text", "int", "ipv4" or "float".
[[nodiscard]] std::string_view name_of(KeyType type) noexcept;

/// Which texts count as the same key.
struct TextMatching {
  /// Unicode white space at both ends is left out.
  bool trim = false;
  /// Unicode's full case folding is applied. Bytes that are not UTF-8 stay as they are.
  bool ignore_case = false;

  friend bool operator==(const TextMatching&, const TextMatching&) = default;
};

/// An address as a filter's key, with its first part in the top byte.
struct Ipv4 {
  std::uint32_t value;
};

}  // namespace bitsieve
