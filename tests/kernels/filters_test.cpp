#include <bit>

#include "tests/support/back_ends.hpp"
#include "tests/support/filter_model.hpp"
#include "tests/support/guarded.hpp"

namespace bitsieve::test {
namespace {

using kernels::Reach;
using std::uint64_t;

uint64_t counter_at(const Words& words, uint64_t index) {
  return (words[index / 16] >> (index % 16 * 4)) & 15;
}

void put_counter(Words& words, uint64_t index, uint64_t value) {
  words[index / 16] ^= (counter_at(words, index) ^ value) << (index % 16 * 4);
}

class FilterKernels : public OnEachBackEnd {
 protected:
  Words draw(std::size_t n, uint64_t limit = UINT64_MAX) {
    Words values(n);
    std::ranges::generate(values, [&] { return below(limit); });
    return values;
  }
  Reach any_reach() { return below(2) == 0 ? Reach::cache : Reach::memory; }
};
ON_EACH_BACK_END(FilterKernels);

TEST_P(FilterKernels, MixAndReduce) {
  for (const std::size_t n : lengths()) {
    const Guarded values(random_words(n));
    const uint64_t offset = random();
    const uint64_t range =
        std::array<uint64_t, 4>{1, UINT32_MAX, uint64_t{1} << 32, 1 + (random() >> below(64))}[below(4)];
    const Guarded<uint64_t> mixed(n);
    const Guarded<uint64_t> reduced(n);
    kernels().filters.mix(values.data(), n, offset, mixed.data());
    kernels().filters.reduce(values.data(), n, range, reduced.data());
    for (std::size_t i = 0; i < n; ++i) {
      ASSERT_EQ(mixed.data()[i], model::mix(values.data()[i] + offset));
      ASSERT_EQ(reduced.data()[i], model::reduce(values.data()[i], range));
    }
  }
}

/// The bits of a probe with this value.
auto bits_of_probe(uint64_t value, uint64_t offset, const kernels::Blocks& blocks) {
  const uint64_t hash = offset == 0 ? value : model::mix(value + offset);
  return model::block_bits(model::reduce(hash & blocks.mask, blocks.count), hash);
}

TEST_P(FilterKernels, SetAndTestBlocks) {
  const auto check = [&](std::size_t n, uint64_t offset, const kernels::Blocks& blocks) {
    const Guarded values(draw(n));
    const kernels::Probes probes{.values = values.data(), .count = n, .offset = offset};
    const Guarded<uint64_t> words(4 * blocks.count);
    Words expected(4 * blocks.count);
    kernels().filters.set_blocks(probes, blocks, words.data());
    for (const uint64_t value : values.all()) {
      for (const uint64_t bit : bits_of_probe(value, offset, blocks))
        expected[bit / 64] |= uint64_t{1} << (bit % 64);
    }
    ASSERT_EQ(words.all(), expected);

    for (std::size_t i = 0; i < n; i += 1 + below(2)) values.data()[i] = random();
    const Guarded<std::uint8_t> hits(n);
    kernels().filters.test_blocks(probes, blocks, words.data(), hits.data());
    const auto is_set = [&](uint64_t bit) { return ((expected[bit / 64] >> (bit % 64)) & 1) != 0; };
    for (std::size_t i = 0; i < n; ++i)
      ASSERT_EQ(hits.data()[i],
                std::ranges::all_of(bits_of_probe(values.data()[i], offset, blocks), is_set) ? 1 : 0);
  };
  // Every length at which one of the loops begins or its ring comes round.
  for (std::size_t n = 0; n < 460; ++n) {
    for (const Reach reach : {Reach::cache, Reach::memory}) {
      const uint64_t count = 1 + (n / 12);
      check(n, 0, {.count = count, .mask = UINT64_MAX, .reach = reach});
      check(n, 0, {.count = count, .mask = random(), .reach = reach});
      check(n, random() | 1, {.count = count, .mask = n % 4 == 0 ? random() : UINT64_MAX, .reach = reach});
    }
  }
}

TEST_P(FilterKernels, CountBlockPatterns) {
  for (const std::size_t blocks : lengths()) {
    const Words expected = random_words(4 * blocks);
    const Guarded words(expected);
    uint64_t patterns = 0;
    for (std::size_t block = 0; block < blocks; ++block) {
      uint64_t product = 1;
      for (std::size_t half = 8 * block; half < 8 * (block + 1); ++half) {
        product *= static_cast<unsigned>(
            std::popcount(static_cast<std::uint32_t>(expected[half / 2] >> (half % 2 * 32))));
      }
      patterns += product;
    }
    ASSERT_EQ(kernels().filters.count_block_patterns(words.data(), blocks), patterns);
  }
}

TEST_P(FilterKernels, RaiseTestAndLowerCounters) {
  for (const std::size_t n : lengths()) {
    Words expected = random_words(1 + (n / 30));
    const Guarded words(expected);
    const Guarded raised(draw(n, 16 * expected.size()));
    kernels().filters.raise_counters(any_reach(), raised.data(), n, words.data());
    for (const uint64_t at : raised.all())
      put_counter(expected, at, std::min<uint64_t>(counter_at(expected, at) + 1, 15));
    ASSERT_EQ(words.all(), expected);

    const Guarded asked(n % 2 == 0 ? raised.all() : draw(n, 16 * expected.size()));
    const Guarded<std::uint8_t> hits(n);
    kernels().filters.test_counters(any_reach(), asked.data(), n, words.data(), hits.data());
    for (std::size_t i = 0; i < n; ++i)
      ASSERT_EQ(hits.data()[i], counter_at(expected, asked.data()[i]) > 0 ? 1 : 0);

    std::size_t lowered = 0;
    for (; lowered < n && counter_at(expected, asked.data()[lowered]) > 0; ++lowered) {
      const uint64_t value = counter_at(expected, asked.data()[lowered]);
      put_counter(expected, asked.data()[lowered], value == 15 ? 15 : value - 1);
    }
    ASSERT_EQ(kernels().filters.lower_counters(any_reach(), asked.data(), n, words.data()), lowered);
    ASSERT_EQ(words.all(), expected);
  }
}

TEST_P(FilterKernels, AddAndCountCounters) {
  for (const std::size_t n : lengths()) {
    Words expected = random_words(n);
    const Guarded words(expected);
    const Words other = random_words(n);
    uint64_t in_use = 0;
    for (uint64_t at = 0; at < 16 * n; ++at) {
      put_counter(expected, at, std::min<uint64_t>(counter_at(expected, at) + counter_at(other, at), 15));
      in_use += counter_at(expected, at) > 0 ? 1U : 0U;
    }
    kernels().filters.add_counters(words.data(), Guarded(other).data(), n);
    ASSERT_EQ(words.all(), expected);
    ASSERT_EQ(kernels().filters.count_counters(words.data(), n), in_use);
  }
}

}  // namespace
}  // namespace bitsieve::test
