#include "tests/support/back_ends.hpp"
#include "tests/support/guarded.hpp"

namespace bitsieve::test {
namespace {

using Halves = std::vector<std::uint32_t>;

class TripleKernels : public OnEachBackEnd {
 protected:
  /// With the byte that must follow them.
  static std::vector<char> triples_of(const Halves& halves) {
    std::vector<char> bytes;
    for (const std::uint32_t half : halves) {
      for (const unsigned shift : {0U, 8U, 16U}) bytes.push_back(static_cast<char>(half >> shift));
    }
    bytes.push_back('\xFF');
    return bytes;
  }
};
ON_EACH_BACK_END(TripleKernels);

TEST_P(TripleKernels, PackAndWiden) {
  constexpr std::uint64_t base = std::uint64_t{5} << 40;
  for (const std::size_t n : lengths()) {
    Halves halves(n);
    std::ranges::generate(halves, [&] { return static_cast<std::uint32_t>(random()); });
    const std::vector<char> triples = triples_of(halves);
    const Guarded<char> packed(3 * n);
    kernels().triples.pack(Guarded(halves).data(), n, packed.data());
    ASSERT_EQ(packed.all(), std::vector(triples.begin(), triples.end() - 1));
    const Guarded<std::uint64_t> wide(n);
    kernels().triples.widen(Guarded(triples).data(), n, base, wide.data());
    for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(wide.data()[i], base + (halves[i] & 0xFFFFFF));
  }
}

TEST_P(TripleKernels, SetAndCountFromAnOriginOnEitherSide) {
  constexpr std::uint32_t words = 8;
  for (const std::size_t n : lengths()) {
    const std::uint32_t origin = n % 2 == 0 ? 0xFFFFFF - (64 * words) : 0U - 128;
    Halves halves(n);
    std::vector<std::uint64_t> times(std::size_t{64} * words);
    for (std::uint32_t& half : halves) {
      const auto position = static_cast<std::uint32_t>(128 + below(times.size() - 128));
      half = origin + position;
      ++times[position];
    }
    const Guarded triples(triples_of(halves));
    const Guarded<std::uint64_t> seen(words);
    const Guarded<std::uint64_t> low(words);
    const Guarded<std::uint64_t> high(words);
    kernels().triples.set(triples.data(), n, origin, seen.data());
    kernels().triples.count(triples.data(), n, origin, low.data(), high.data());
    for (std::size_t at = 0; at < times.size(); ++at) {
      const auto bit = [=](const Guarded<std::uint64_t>& plane) {
        return (plane.data()[at / 64] >> (at % 64)) & 1;
      };
      ASSERT_EQ(bit(seen), std::min<std::uint64_t>(times[at], 1));
      ASSERT_EQ(bit(low) + (2 * bit(high)), std::min<std::uint64_t>(times[at], 3));
    }
  }
}

}  // namespace
}  // namespace bitsieve::test
