// The two steps from a key to a filter's slot, for the kernels' lanes and for the engine's single keys.
#pragma once

#include <cstdint>

namespace bitsieve::kernels {
namespace {

/// SplitMix64's finaliser.
template <class Words, class Multiply>
Words mixed(Words x, Multiply multiply) {
  x = multiply(x ^ (x >> 30), 0xBF58476D1CE4E5B9);
  x = multiply(x ^ (x >> 27), 0x94D049BB133111EB);
  return x ^ (x >> 31);
}

inline std::uint64_t mixed(std::uint64_t x) {
  return mixed(x, [](std::uint64_t a, std::uint64_t b) { return a * b; });
}

/// The top 64 bits of hash * range.
inline std::uint64_t reduced(std::uint64_t hash, std::uint64_t range) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::uint64_t>((Wide{hash} * range) >> 64);
}

}  // namespace
}  // namespace bitsieve::kernels
