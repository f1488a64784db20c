#include <map>
#include <numeric>

#include "tests/support/back_ends.hpp"
#include "tests/support/guarded.hpp"

namespace bitsieve::test {
namespace {

using std::uint32_t;
using std::uint64_t;
using Counts = std::map<uint64_t, uint64_t>;

Counts counts_of(const Words& keys) {
  Counts counts;
  for (const uint64_t key : keys) ++counts[key];
  return counts;
}

/// Counts as the kernels take them.
struct GuardedRun {
  explicit GuardedRun(const Counts& counts) : keys(counts.size()), weights(counts.size()) {
    for (const auto& [key, weight] : counts) {
      keys.data()[count] = key;
      weights.data()[count++] = weight;
    }
  }
  [[nodiscard]] kernels::WeightedKeys view() const { return {keys.data(), weights.data(), count}; }

  Guarded<uint64_t> keys;
  Guarded<uint64_t> weights;
  std::size_t count = 0;
};

void expect_run(const Guarded<uint64_t>& keys, const Guarded<uint64_t>& weights, std::size_t count,
                const Counts& counts) {
  const GuardedRun expected(counts);
  ASSERT_EQ(keys.first(count), expected.keys.all());
  ASSERT_EQ(weights.first(count), expected.weights.all());
}

class KeyKernels : public OnEachBackEnd {
 protected:
  /// Of any width and stride, anywhere, and sometimes in clusters within clusters.
  Words random_keys(std::size_t n) {
    const uint64_t base = below(2) == 0 ? 0 : random();
    const uint64_t narrowing = below(64);
    const uint64_t stride = below(2) == 0 ? 0 : below(narrowing + 1);
    const bool nested = below(3) == 0;
    Words keys(n);
    for (uint64_t& key : keys) key = base + (random() >> (nested ? below(64) : narrowing) << stride);
    return keys;
  }

  /// Two draws from one pool, so that they overlap.
  std::pair<Counts, Counts> overlapping(std::size_t n) {
    const Words pool = random_keys(n + 1);
    std::array<Words, 2> draws{Words(n), Words(below((2 * n) + 1))};
    for (Words& draw : draws) std::ranges::generate(draw, [&] { return pool[below(pool.size())]; });
    return {counts_of(draws[0]), counts_of(draws[1])};
  }
};
ON_EACH_BACK_END(KeyKernels);

TEST_P(KeyKernels, Summarize) {
  for (const std::size_t n : lengths()) {
    Words keys = random_keys(n + 1);
    if (n % 3 != 0) std::ranges::sort(keys);
    if (n % 3 == 1) std::swap(keys[below(keys.size())], keys[below(keys.size())]);
    const kernels::KeySummary summary = kernels().keys.summarize(Guarded(keys).data(), keys.size());
    ASSERT_EQ(summary.least, std::ranges::min(keys));
    ASSERT_EQ(summary.most, std::ranges::max(keys));
    ASSERT_EQ(summary.ascending, std::ranges::is_sorted(keys));
  }
}

TEST_P(KeyKernels, SummarizeKeysOfWhichAtMostOneHasAnotherHighHalf) {
  for (const std::size_t n : lengths()) {
    for (const uint64_t odd_half : {4U, 5U, 6U}) {
      Words keys(n + 1);
      for (uint64_t& key : keys) key = (uint64_t{5} << 32) | below(uint64_t{1} << 32);
      keys[below(keys.size())] = (odd_half << 32) | below(uint64_t{1} << 32);
      const kernels::KeySummary summary = kernels().keys.summarize(Guarded(keys).data(), keys.size());
      ASSERT_EQ(summary.least, std::ranges::min(keys));
      ASSERT_EQ(summary.most, std::ranges::max(keys));
    }
  }
}

TEST_P(KeyKernels, SampleTakesItsShareOfAnyStride) {
  constexpr std::size_t n = 100'003;
  constexpr uint32_t one_in_16 = uint32_t{1} << 28;
  for (const unsigned stride : {0U, 7U, 15U, 24U, 32U, 40U, 47U}) {
    Words keys(n);
    Words one_by_one;
    for (std::size_t i = 0; i < n; ++i) {
      keys[i] = i << stride;
      std::array<uint64_t, kernels::slack> out{};
      if (kernels::runnable_back_ends().front()->keys.sample(&keys[i], 1, one_in_16, out.data()) == 1)
        one_by_one.push_back(keys[i]);
    }
    const Guarded<uint64_t> out(one_by_one.size() + kernels::slack);
    ASSERT_EQ(out.first(kernels().keys.sample(Guarded(keys).data(), n, one_in_16, out.data())), one_by_one);
    EXPECT_NEAR(static_cast<double>(one_by_one.size()), n / 16.0, 400);  // Five standard deviations.
  }
}

TEST_P(KeyKernels, SampleTakesOneIn1024OfDecimalStridesAndPairs) {
  constexpr std::size_t n = std::size_t{1} << 20;
  for (const uint64_t stride : {1U, 10U, 1000U, 86'400U}) {
    for (const uint64_t in_each_high_half : {n, std::size_t{1000}}) {
      Words keys(n);
      for (std::size_t i = 0; i < n; ++i)
        keys[i] = ((i / in_each_high_half) << 32) + (i % in_each_high_half * stride);
      Words out(n + kernels::slack);
      const std::size_t kept = kernels().keys.sample(keys.data(), n, uint32_t{1} << 22, out.data());
      EXPECT_NEAR(static_cast<double>(kept), 1024, 160) << stride;  // Five standard deviations.
    }
  }
}

TEST_P(KeyKernels, Remove) {
  for (const std::size_t n : lengths()) {
    Words keys(n);
    std::ranges::generate(keys, [&] { return below(3) << 40; });
    const Guarded guarded(keys);
    std::erase(keys, uint64_t{1} << 40);
    ASSERT_EQ(guarded.first(kernels().keys.remove(guarded.data(), n, uint64_t{1} << 40)), keys);
  }
}

TEST_P(KeyKernels, CountScatterAndWiden) {
  for (const std::size_t n : lengths()) {
    const kernels::Buckets buckets{.first = random() >> 28, .shift = static_cast<unsigned>(below(28))};
    Words keys(n);
    std::vector<uint32_t> expected_sizes(16);
    for (uint64_t& key : keys) {
      key = (buckets.first << buckets.shift) + below(uint64_t{16} << buckets.shift);
      ++expected_sizes[(key >> buckets.shift) - buckets.first];
    }
    const Guarded guarded(keys);
    std::ranges::stable_sort(keys, {}, [&](uint64_t key) { return key >> buckets.shift; });

    std::vector<uint32_t> starts(16);
    kernels().keys.count_buckets(guarded.data(), n, buckets, starts.data());
    ASSERT_EQ(starts, expected_sizes);
    std::exclusive_scan(expected_sizes.begin(), expected_sizes.end(), starts.begin(), 0U);
    const Guarded<uint64_t> wide(n);
    kernels().keys.scatter_wide(guarded.data(), n, buckets, Guarded(starts).data(), wide.data());
    ASSERT_EQ(wide.all(), keys);
    const Guarded<uint32_t> narrow(n);
    const Guarded<uint64_t> widened(n);
    kernels().keys.scatter_narrow(guarded.data(), n, buckets, Guarded(starts).data(), narrow.data());
    kernels().keys.widen(narrow.data(), n, buckets.first << buckets.shift, widened.data());
    ASSERT_EQ(widened.all(), keys);
  }
}

TEST_P(KeyKernels, CountBits) {
  for (const std::size_t n : lengths()) {
    const Words words = random_words(n);
    Words expected = random_words(64 * n);
    const Guarded counters(expected);
    kernels().words.count_bits(Guarded(words).data(), n, counters.data());
    for (std::size_t bit = 0; bit < 64 * n; ++bit) expected[bit] += (words[bit / 64] >> (bit % 64)) & 1;
    ASSERT_EQ(counters.all(), expected);
  }
}

TEST_P(KeyKernels, Sort) {
  std::vector<std::size_t> sizes = lengths();
  sizes.insert(sizes.end(), 100, 700);
  sizes.insert(sizes.end(), 6, 100'000);
  for (const std::size_t n : sizes) {
    Words keys = random_keys(n);
    const Guarded guarded(keys);
    kernels().sorted.sort(guarded.data(), n, Guarded<uint64_t>(n).data());
    std::ranges::sort(keys);
    ASSERT_EQ(guarded.all(), keys);
  }
}

TEST_P(KeyKernels, Collapse) {
  for (const std::size_t n : lengths()) {
    Words keys(n);
    const uint64_t distinct = 1 + below((3 * n) + 1);
    std::ranges::generate(keys, [&] { return ~below(distinct); });
    std::ranges::sort(keys);
    const Guarded counted(keys);
    const Guarded<uint64_t> repeats(n);
    expect_run(counted, repeats, kernels().sorted.collapse(counted.data(), n, repeats.data()),
               counts_of(keys));
    const Guarded bare(keys);
    ASSERT_EQ(bare.first(kernels().sorted.collapse(bare.data(), n, nullptr)),
              GuardedRun(counts_of(keys)).keys.all());
  }
}

TEST_P(KeyKernels, Filter) {
  for (const std::size_t n : lengths()) {
    const auto [a, b] = overlapping(n);
    for (const bool common : {true, false}) {
      Words expected;
      for (const auto& entry : a) {
        if (b.contains(entry.first) == common) expected.push_back(entry.first);
      }
      const Guarded<uint64_t> out(expected.size() + kernels::slack);
      ASSERT_EQ(out.first(kernels().sorted.filter(GuardedRun(a).keys.data(), a.size(),
                                                  GuardedRun(b).keys.data(), b.size(), common, out.data())),
                expected);
    }
  }
}

TEST_P(KeyKernels, MergeAndKeepWeights) {
  for (const std::size_t n : lengths()) {
    const auto [a, b] = overlapping(n);
    Counts sum = a;
    for (const auto& [key, weight] : b) sum[key] += weight;
    const Guarded<uint64_t> keys(sum.size());
    const Guarded<uint64_t> weights(sum.size());
    const std::size_t count =
        kernels().sorted.merge(GuardedRun(a).view(), GuardedRun(b).view(), keys.data(), weights.data());
    expect_run(keys, weights, count, sum);

    const uint64_t least = 1 + below(3);
    const uint64_t most = below(3) == 0 ? ~uint64_t{0} : least + below(3);
    std::erase_if(sum, [&](const auto& entry) { return entry.second < least || entry.second > most; });
    expect_run(keys, weights,
               kernels().sorted.keep_weights({keys.data(), weights.data(), count}, least, most), sum);
  }
}

}  // namespace
}  // namespace bitsieve::test
