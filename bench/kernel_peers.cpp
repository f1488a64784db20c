// What people use today for the same work, built with -O3 -march=native.
#include <roaring/roaring.h>

#include <boost/bloom.hpp>
#include <boost/dynamic_bitset.hpp>
#include <charconv>
#include <memory>
#include <string>

#include "bench/measure.hpp"
#include "bench/workloads.hpp"
#include "bitsieve/filter_shape.hpp"

namespace bitsieve::bench {
namespace {

using benchmark::State;
using Roaring = std::unique_ptr<roaring_bitmap_t, void (*)(const roaring_bitmap_t*)>;

void boost_set(State& state) {
  const std::vector<std::uint32_t>& positions = large_batch();
  boost::dynamic_bitset<> bits(large_bits);
  per_key(state, positions.size(), [&] {
    for (const std::uint32_t position : positions) bits.set(position);
  });
  benchmark::DoNotOptimize(bits.count());
}
BENCHMARK(boost_set)->Name("batch_set/boost::dynamic_bitset");

/// Its containers lie in the heap as they were filled: in order, or shuffled, which is how positions that
/// arrive in random order leave them.
Roaring twelve_percent_roaring(std::uint64_t seed, bool in_order) {
  constexpr std::size_t container_bits = 65536;
  boost::dynamic_bitset<> bits(large_bits);
  for (const std::uint32_t position : twelve_percent(seed)) bits.set(position);
  std::vector<std::size_t> starts;
  for (std::size_t start = 0; start < large_bits; start += container_bits) starts.push_back(start);
  if (!in_order) std::ranges::shuffle(starts, std::mt19937_64(seed));

  Roaring set(roaring_bitmap_create(), roaring_bitmap_free);
  for (const std::size_t start : starts) {
    for (std::size_t at = bits[start] ? start : bits.find_next(start); at < start + container_bits;
         at = bits.find_next(at)) {
      roaring_bitmap_add(set.get(), static_cast<std::uint32_t>(at));
    }
  }
  return set;
}

template <bool InOrder>
void roaring_and_count(State& state) {
  static const Roaring a = twelve_percent_roaring(1, InOrder);
  static const Roaring b = twelve_percent_roaring(2, InOrder);
  per_byte(state, 2 * large_bits / 8, [] { return roaring_bitmap_and_cardinality(a.get(), b.get()); });
}
BENCHMARK(roaring_and_count<false>)->Name("and_count/CRoaring");
BENCHMARK(roaring_and_count<true>)->Name("and_count/CRoaring,in_order");

/// Boost's fastest layout, with as many bits as ours.
template <const BloomLoad& Load>
void boost_bloom(State& state, bool inserting, bool bulk) {
  using Keys = std::vector<std::uint64_t>;
  static boost::bloom::filter<std::uint64_t, 1, boost::bloom::fast_multiblock32<8>> filter(
      plan_filter(FilterKind::blocked, {.capacity = Load.keys, .rate = 0.01}).bits);
  static bool filled = false;
  const auto insert = [=](const Keys& keys) {
    if (bulk) {
      filter.insert(keys.begin(), keys.end());
      return;
    }
    for (const std::uint64_t key : keys) filter.insert(key);
  };
  const auto look_up = [=](const Keys& keys, std::vector<std::uint8_t>& hits) {
    std::uint8_t* hit = hits.data();
    if (bulk) {
      filter.may_contain(keys.begin(), keys.end(),
                         [&](std::uint64_t, bool found) { *hit++ = found ? 1 : 0; });
      return;
    }
    for (const std::uint64_t key : keys) *hit++ = filter.may_contain(key) ? 1 : 0;
  };
  time_bloom(state, Load, filled, inserting, insert, look_up);
}

template <const BloomLoad& Load, bool Inserting, bool Bulk>
void boost_bloom(State& state) {
  boost_bloom<Load>(state, Inserting, Bulk);
}
BENCHMARK(boost_bloom<cached_bloom, true, true>)->Name("bloom_insert_87KB/Boost.Bloom,bulk");
BENCHMARK(boost_bloom<cached_bloom, true, false>)->Name("bloom_insert_87KB/Boost.Bloom,single");
BENCHMARK(boost_bloom<cached_bloom, false, true>)->Name("bloom_lookup_87KB/Boost.Bloom,bulk");
BENCHMARK(boost_bloom<cached_bloom, false, false>)->Name("bloom_lookup_87KB/Boost.Bloom,single");
BENCHMARK(boost_bloom<large_bloom, true, true>)->Name("bloom_insert_265MB/Boost.Bloom,bulk");
BENCHMARK(boost_bloom<large_bloom, true, false>)->Name("bloom_insert_265MB/Boost.Bloom,single");
BENCHMARK(boost_bloom<large_bloom, false, true>)->Name("bloom_lookup_265MB/Boost.Bloom,bulk");
BENCHMARK(boost_bloom<large_bloom, false, false>)->Name("bloom_lookup_265MB/Boost.Bloom,single");

template <unsigned Bits>
void from_chars(State& state) {
  std::vector<std::uint64_t> values = random_values<std::uint64_t>(cached_keys, Bits);
  std::string text;
  for (const std::uint64_t value : values) text += std::to_string(value) + '\n';
  per_key(state, cached_keys, [&] {
    const char* next = text.data();
    for (std::uint64_t& value : values)
      next = std::from_chars(next, text.data() + text.size(), value).ptr + 1;
  });
}
BENCHMARK(from_chars<32>)->Name("parse_u32/std::from_chars");
BENCHMARK(from_chars<63>)->Name("parse_u64/std::from_chars");

template <unsigned Bits>
void to_chars(State& state) {
  const std::vector<std::uint64_t> values = random_values<std::uint64_t>(cached_keys, Bits);
  std::string text(cached_keys * 21, ' ');
  per_key(state, cached_keys, [&] {
    char* next = text.data();
    for (const std::uint64_t value : values) {
      next = std::to_chars(next, next + 20, value).ptr;
      *next++ = '\n';
    }
  });
}
BENCHMARK(to_chars<32>)->Name("print_u32/std::to_chars");
BENCHMARK(to_chars<63>)->Name("print_u64/std::to_chars");

void std_sort(State& state) {
  const std::vector<std::uint64_t> unsorted = random_values<std::uint64_t>(cached_keys, 63);
  std::vector<std::uint64_t> keys;
  per_key(state, cached_keys, [&] {
    keys = unsorted;
    std::ranges::sort(keys);
  });
}
BENCHMARK(std_sort)->Name("sort/std::sort");

}  // namespace
}  // namespace bitsieve::bench
