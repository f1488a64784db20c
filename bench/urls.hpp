#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "kernels/mixing.hpp"

namespace bitsieve::bench {

/// A URL of 34 to 85 bytes that only this number gives.
inline std::string url_of(std::uint64_t number) {
  std::uint64_t bits = kernels::mixed(number);
  std::string url = "https://www.example.org/";
  for (std::uint64_t rest = bits; rest != 0 || url.size() < 34; rest /= 64) {
    url += "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"[rest % 64];
  }
  bits = kernels::mixed(bits);
  const std::size_t size = 34 + std::min<std::uint64_t>(bits % 56, 51);
  for (std::size_t i = 0; url.size() < size; ++i)
    url += i % 9 == 0 ? '/' : static_cast<char>('a' + ((bits >> i) % 26));
  return url;
}

}  // namespace bitsieve::bench
