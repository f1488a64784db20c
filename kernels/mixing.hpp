// The two steps from a key to a filter's slot, for the kernels' lanes and for the engine's single keys.
#pragma once

#include <cstdint>

namespace bitsieve::kernels {
namespace {

/// SplitMix64's finaliser.
template <class Lanes>
struct Mixer {
  using Words = Lanes::Words;

  static Words first_round(Words x) { return Lanes::multiply(x ^ (x >> 30), 0xBF58476D1CE4E5B9); }
  static Words second_round(Words x) { return Lanes::multiply(x ^ (x >> 27), 0x94D049BB133111EB); }
  static Words finish(Words x) { return x ^ (x >> 31); }
  static Words whole(Words x) { return finish(second_round(first_round(x))); }
};

inline std::uint64_t mixed(std::uint64_t x) {
  struct OneLane {
    using Words = std::uint64_t;
    static Words multiply(Words a, Words b) { return a * b; }
  };
  return Mixer<OneLane>::whole(x);
}

/// The top 64 bits of hash * range.
inline std::uint64_t reduced(std::uint64_t hash, std::uint64_t range) {
#if defined(__BMI2__) && !defined(__clang__)  // GCC would copy `range` for each product.
  std::uint64_t top = 0;
  asm("mulx %2, %0, %0" : "=r"(top) : "d"(range), "rm"(hash));
  return top;
#else
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::uint64_t>((Wide{hash} * range) >> 64);
#endif
}

}  // namespace
}  // namespace bitsieve::kernels
