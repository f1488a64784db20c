#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

namespace bitsieve::test {

/// Ascending values in containers of every kind, at the sizes where one kind turns into another. Sets from
/// different seeds share their containers' places.
inline std::vector<std::uint64_t> random_set(std::mt19937_64& random, bool wide) {
  const auto below = [&](std::uint64_t limit) { return random() % limit; };
  std::vector<std::uint64_t> values;
  for (std::uint64_t left = below(9); left > 0; --left) {
    const std::uint64_t bucket = wide ? std::array<std::uint64_t, 4>{0, 0, 1, UINT32_MAX}[below(4)] : 0;
    const std::uint64_t base =
        (bucket << 32) | (std::array<std::uint64_t, 6>{0, 1, 2, 3, 700, 65535}[below(6)] << 16);
    const std::uint64_t runs = std::array<std::uint64_t, 6>{
        1, 1 + below(5), below(300), 2046 + below(4), 4095 + below(3), 20'000}[below(6)];
    const std::uint64_t room = 65536 / std::max<std::uint64_t>(runs, 1);
    const std::uint64_t longest = std::array<std::uint64_t, 4>{1, 3, room - 1, room}[below(4)];
    const bool all_longest = below(2) == 0;
    for (std::uint64_t run = 0; run < runs; ++run) {
      const std::uint64_t length = all_longest ? longest : 1 + below(longest);
      const std::uint64_t first = base + (run * room) + (room > length + 1 ? below(room - length) : 0);
      for (std::uint64_t value = 0; value < length; ++value) values.push_back(first + value);
    }
  }
  for (std::uint64_t left = below(2) * below(200); left > 0; --left)
    values.push_back(random() >> (wide ? 0 : 32));
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

}  // namespace bitsieve::test
