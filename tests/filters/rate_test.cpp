// Sizing, and the real false-positive rate against the predicted one.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "bitsieve/bitsieve.hpp"

namespace bitsieve::test {
namespace {

using std::uint64_t;

constexpr std::array kinds{FilterKind::blocked, FilterKind::classic, FilterKind::counting};

TEST(Sizing, SizeFromRateAndRateFromSizeAgree) {
  for (const FilterKind kind : kinds) {
    for (const uint64_t keys : {1000ULL, 123'457ULL, 600'000'000ULL, 1'000'000'000'000ULL}) {
      for (const double rate : {0.3, 0.05, 0.01, 1e-3, 1e-4, 1e-6}) {
        const FilterShape shape = plan_filter(kind, {.capacity = keys, .rate = rate});
        EXPECT_LE(predicted_rate(shape, keys), rate);
        EXPECT_LE(plan_filter(kind, {.capacity = keys, .bits = shape.bits}).rate, rate);
        EXPECT_GE(plan_filter(kind, {.rate = rate, .bits = shape.bits}).capacity, keys);
        FilterShape smaller = shape;
        smaller.bits = shape.bits / 256 * (keys > 1000 ? 252 : 220);
        EXPECT_GT(predicted_rate(smaller, keys), rate) << name_of(kind) << ' ' << keys;
      }
    }
  }
}

TEST(Sizing, MatchesPublishedFigures) {
  // Bits a key for one block a key, from Parquet's specification, and for an ideal classic filter.
  const auto rate_at = [](FilterKind kind, unsigned probes, double bits_a_key) {
    return predicted_rate(
        {.kind = kind, .bits = static_cast<uint64_t>(bits_a_key * 2'560'000), .probes = probes}, 2'560'000);
  };
  EXPECT_NEAR(rate_at(FilterKind::blocked, 1, 10.5), 0.01, 0.0003);
  EXPECT_NEAR(rate_at(FilterKind::blocked, 1, 16.9), 0.001, 0.00003);
  EXPECT_NEAR(rate_at(FilterKind::classic, 7, 9.6), 0.01, 0.0001);
  EXPECT_NEAR(rate_at(FilterKind::counting, 10, 4 * 14.4), 0.001, 0.00002);
}

TEST(Sizing, ADefaultFilterIsAtMostAFifthLargerThanAnIdealOne) {
  for (const uint64_t keys : {100'000ULL, 1'000'000'000ULL}) {
    for (int step = 0; step <= 400; ++step) {
      const double rate = 0.05 * std::pow(1e-9 / 0.05, step / 400.0);
      const double ideal_bytes =
          static_cast<double>(keys) * -std::log(rate) / std::numbers::ln2 / std::numbers::ln2 / 8;
      EXPECT_LE(plan_filter(FilterKind::blocked, {.capacity = keys, .rate = rate}).bytes() + 64,
                1.2 * ideal_bytes)
          << rate;
    }
  }
}

TEST(Sizing, RefusesWhatCannotBe) {
  for (const FilterSize& size :
       std::vector<FilterSize>{{},
                               {.capacity = 10, .rate = 0},
                               {.capacity = 10, .rate = 1},
                               {.capacity = 10, .rate = NAN},
                               {.capacity = 10, .bits = 0},
                               {.capacity = 10, .hashes = 3},
                               {.capacity = UINT64_MAX},
                               {.capacity = 1'000'000'000'000, .rate = 1e-15},
                               {.capacity = 100'000, .rate = 0.01, .bits = 100'000}}) {
    EXPECT_THROW(std::ignore = plan_filter(FilterKind::blocked, size), BadArgument);
  }
}

TEST(Sizing, NoSmallFilterAtItsCapacityBreaksItsPromiseByChance) {
  std::vector<uint64_t> keys(1000);
  uint64_t next = 0;
  for (const double rate : {0.05, 1e-3, 1e-9}) {
    for (int round = 0; round < 500; ++round) {
      BloomFilter<uint64_t> filter({.capacity = 1000, .rate = rate});
      std::ranges::generate(keys, [&] { return next++; });
      filter.insert_many(keys);
      ASSERT_LT(filter.present_rate(), 1.3 * rate);
    }
  }
}

struct Sequential {
  using Key = uint64_t;
  static void make(uint64_t i, Key& key) { key = i; }
};

struct Strided {
  using Key = uint64_t;
  static void make(uint64_t i, Key& key) { key = i << 32; }
};

struct LongPrefix {
  using Key = std::string;
  static void make(uint64_t i, Key& key) {
    if (key.empty()) key = "https://example.org/a/long/path/that/every/key/shares?item=000000000";
    for (std::size_t digit = 1; digit <= 9; ++digit, i /= 10)
      key[key.size() - digit] = static_cast<char>('0' + (i % 10));
  }
};

template <class Pattern>
class RealRate : public testing::Test {
 protected:
  static constexpr uint64_t capacity = 200'000;

  template <FilterKind Kind>
  static void check(const FilterSize& size) {
    BasicBloomFilter<typename Pattern::Key, Kind> filter(size);
    std::vector<typename Pattern::Key> keys(filter.shape().capacity);
    std::vector<std::uint8_t> hits(keys.size());
    uint64_t next = 0;
    const auto count_hits = [&] {
      filter.may_contain_many(keys, hits);
      return static_cast<double>(std::ranges::count(hits, 1));
    };
    for (auto& key : keys) Pattern::make(next++, key);
    filter.insert_many(keys);
    ASSERT_EQ(count_hits(), keys.size());

    const double predicted = predicted_rate(filter.shape(), keys.size());
    double trials = 0;
    double wrong = 0;
    while (trials < std::max(1e6, 50 / predicted)) {
      for (auto& key : keys) Pattern::make(next++, key);
      wrong += count_hits();
      trials += static_cast<double>(keys.size());
    }
    SCOPED_TRACE(testing::Message() << name_of(Kind) << ", " << filter.shape().bits << " bits, rate "
                                    << filter.shape().rate);
    // Four standard deviations of the binomial, and 2% for how this one filter's bits happened to fall.
    const double expected = trials * predicted;
    EXPECT_NEAR(wrong, expected, (4 * std::sqrt(expected)) + (0.02 * expected));
    EXPECT_NEAR(wrong, trials * filter.present_rate(), 4 * std::sqrt(expected));
    EXPECT_NEAR(static_cast<double>(filter.estimated_keys()), static_cast<double>(keys.size()),
                0.01 * static_cast<double>(keys.size()));
  }

  template <FilterKind Kind>
  static void check_each_rate_and_size() {
    for (const double rate : {0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6}) {
      const uint64_t bits = plan_filter(Kind, {.capacity = capacity, .rate = rate}).bits;
      const uint64_t slot_bits = std::array<uint64_t, 3>{256, 1, 4}[static_cast<std::size_t>(Kind)];
      check<Kind>({.rate = rate, .bits = std::bit_ceil(bits)});
      check<Kind>({.rate = rate, .bits = bits | slot_bits});  // An odd number of slots.
    }
  }
};
using Patterns = testing::Types<Sequential, Strided, LongPrefix>;
TYPED_TEST_SUITE(RealRate, Patterns, );

TYPED_TEST(RealRate, Blocked) { this->template check_each_rate_and_size<FilterKind::blocked>(); }
TYPED_TEST(RealRate, Classic) { this->template check_each_rate_and_size<FilterKind::classic>(); }
TYPED_TEST(RealRate, Counting) { this->template check_each_rate_and_size<FilterKind::counting>(); }

}  // namespace
}  // namespace bitsieve::test
