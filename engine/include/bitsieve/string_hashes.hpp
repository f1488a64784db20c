/// Three textbook string hashes, with 64 bits of state, for ClassicBloomFilter<std::string_view, ...>.
/// Each reads every byte, NUL included. docs/filters.md shows how they compare with the default hash.
#pragma once

#include <cstdint>
#include <string_view>

namespace bitsieve {

/// From Kernighan and Ritchie's book, with the customary multiplier 131.
struct BkdrHash {
  constexpr std::uint64_t operator()(std::string_view text) const noexcept {
    std::uint64_t hash = 0;
    for (const char byte : text) hash = (hash * 131) + static_cast<unsigned char>(byte);
    return hash;
  }
};

/// Arash Partow's, which treats even and odd bytes differently.
struct ApHash {
  constexpr std::uint64_t operator()(std::string_view text) const noexcept {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const std::uint64_t byte = static_cast<unsigned char>(text[i]);
      hash ^= i % 2 == 0 ? (hash << 7) ^ byte ^ (hash >> 3) : ~((hash << 11) ^ byte ^ (hash >> 5));
    }
    return hash;
  }
};

/// Daniel J. Bernstein's.
struct DjbHash {
  constexpr std::uint64_t operator()(std::string_view text) const noexcept {
    std::uint64_t hash = 5381;
    for (const char byte : text) hash = (hash * 33) + static_cast<unsigned char>(byte);
    return hash;
  }
};

}  // namespace bitsieve
