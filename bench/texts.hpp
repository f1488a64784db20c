// The text keys of the workloads. Each function gives a different text for each number.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "kernels/mixing.hpp"

namespace bitsieve::bench {

/// Of 34 to 85 bytes.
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

/// Of 85 bytes, the first 69 of them always the same.
inline std::string prefixed_url_of(std::uint64_t number) {
  return fmt::format("https://shop.example.org/catalogue/garden/tools/details?lang=en&item={:016x}", number);
}

inline std::string hex_of(std::uint64_t number) {
  return fmt::format("{:016x}{:016x}", kernels::mixed(number), number);
}

inline std::string email_of(std::uint64_t number) {
  constexpr std::array hosts{"example.org", "mail.example.com", "example.net", "post.example"};
  return fmt::format("{}.{:x}@{}", std::string_view("customer").substr(number % 6), number,
                     hosts[(number >> 8) % 4]);
}

inline constexpr std::string_view csv_header = "id,name,email,place,amount,note";

/// `noise` chooses the cells other than the address. About half of the rows have a quoted one.
inline std::string csv_row_of(std::uint64_t number, std::uint64_t noise) {
  constexpr std::array places{"Harbour", "Old Town", "\"North Side, Block 4\"", "Riverside"};
  constexpr std::array notes{
      "",     "", "renewed", "first order", "paid by card", "\"late, twice\"", R"("asked for ""gift wrap""")",
      "moved"};
  return fmt::format("{},Name {:x},{},{},{}.{:02},{}", noise >> 37, noise & 0xFFFFFF, email_of(number),
                     places[(noise >> 24) % 4], (noise >> 26) % 1000, noise % 100, notes[(noise >> 34) % 8]);
}

}  // namespace bitsieve::bench
