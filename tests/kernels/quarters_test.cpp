#include <cstring>

#include "tests/support/back_ends.hpp"
#include "tests/support/guarded.hpp"

namespace bitsieve::test {
namespace {

using Quarters = std::vector<std::uint16_t>;

class QuarterKernels : public OnEachBackEnd {
 protected:
  /// They end at 65,535.
  Quarters rising(std::size_t n) {
    Quarters values(n, UINT16_MAX);
    for (std::size_t i = n - 1; i > 0; --i)
      values[i - 1] = static_cast<std::uint16_t>(values[i] - 1 - below(15));
    return values;
  }

  /// From the second byte on, with slack that repeats `after`.
  static std::vector<char> unaligned(Quarters values, std::uint16_t after = 0) {
    values.resize(values.size() + kernels::slack, after);
    std::vector<char> bytes(1 + (2 * values.size()));
    std::memcpy(&bytes[1], values.data(), 2 * values.size());
    return bytes;
  }

  static std::vector<std::size_t> counts() {
    std::vector<std::size_t> all = lengths();
    std::erase(all, 0);
    return all;
  }
};
ON_EACH_BACK_END(QuarterKernels);

TEST_P(QuarterKernels, SeeEveryFall) {
  for (const std::size_t n : counts()) {
    const Quarters values = rising(n);
    ASSERT_TRUE(kernels().quarters.rise(Guarded(unaligned(values)).data() + 1, n)) << n;
    for (std::size_t at = 1; at < n; at += 1 + (n / 100)) {
      Quarters fallen = values;
      fallen[at] = static_cast<std::uint16_t>(values[at - 1] - below(2));
      ASSERT_FALSE(kernels().quarters.rise(unaligned(fallen).data() + 1, n)) << at << " of " << n;
    }
  }
}

TEST_P(QuarterKernels, Widen) {
  constexpr std::uint64_t base = std::uint64_t{5} << 40;
  for (const std::size_t n : counts()) {
    const Quarters values = rising(n);
    const Guarded<std::uint64_t> out(n + kernels::slack);
    kernels().quarters.widen(Guarded(unaligned(values)).data() + 1, n, base, out.data());
    for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(out.data()[i], base + values[i]);
  }
}

TEST_P(QuarterKernels, SetAndTestBits) {
  for (const std::size_t n : counts()) {
    const Quarters values = rising(n);
    const Guarded bytes(unaligned(values));
    Words expected = random_words(1024);
    const Guarded words(expected);
    Quarters set_before;
    for (const std::uint16_t value : values) {
      if (((expected[value / 64] >> (value % 64)) & 1) != 0) set_before.push_back(value);
      expected[value / 64] |= std::uint64_t{1} << (value % 64);
    }
    const Guarded<std::uint16_t> out(n);
    ASSERT_EQ(out.first(kernels().quarters.copy_set(bytes.data() + 1, n, words.data(), out.data())),
              set_before);
    kernels().quarters.set(bytes.data() + 1, n, words.data());
    ASSERT_EQ(words.all(), expected);
  }
}

TEST_P(QuarterKernels, KeepWhatIsCommon) {
  for (const std::size_t n : counts()) {
    const Quarters values = rising(1 + below(2 * n > 4000 ? 4000 : 2 * n));
    Quarters others = rising(n + 1);
    others.pop_back();  // The slack then has a value that the list lacks.
    Quarters expected;
    std::ranges::set_intersection(values, others, std::back_inserter(expected));
    const Guarded kept(values);
    ASSERT_EQ(kept.first(kernels().quarters.keep_common(
                  kept.data(), values.size(), Guarded(unaligned(others, UINT16_MAX)).data() + 1, n)),
              expected);
  }
}

}  // namespace
}  // namespace bitsieve::test
