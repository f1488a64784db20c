// Parquet's split-block filter against its specification, written out in plain terms.
#include <gmock/gmock.h>

#include <numeric>

#include "bitsieve/bitsieve.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/filter_model.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace bitsieve::test {
namespace {

using namespace std::string_literals;
using std::uint64_t;

std::string split_block_bits(uint64_t blocks, const Words& hashes) {
  std::string bytes(32 * blocks, '\0');
  for (const uint64_t hash : hashes) {
    for (const uint64_t bit : model::block_bits(((hash >> 32) * blocks) >> 32, hash))
      bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | (1 << (bit % 8)));
  }
  return bytes;
}

std::string header_of_one_block() { return "\x15\x40\x1C\x1C\0\0\x1C\x1C\0\0\x1C\x1C\0\0\0"s; }

using ParquetFilters = OnEachBackEnd;
ON_EACH_BACK_END(ParquetFilters);

TEST_P(ParquetFilters, HashEachPhysicalTypeAsItStands) {
  ParquetBloomFilter<std::int32_t> narrow({.capacity = 1, .bits = 256});
  ParquetBloomFilter<std::int64_t> wide({.capacity = 1, .bits = 256});
  ParquetBloomFilter<std::string_view> text({.capacity = 1, .bits = 256});
  narrow.insert(std::int8_t{1});
  wide.insert(1);
  text.insert("");
  EXPECT_EQ(bytes_of(narrow), header_of_one_block() + split_block_bits(1, {0xF42F94001FCB5351}));
  EXPECT_EQ(bytes_of(wide), header_of_one_block() + split_block_bits(1, {0x9F29CB17A2A49995}));
  EXPECT_EQ(bytes_of(text), header_of_one_block() + split_block_bits(1, {0xEF46DB3751D8E999}));
}

// At a size that is no power of two, the low half of a hash must play no part in choosing its block.
TEST_P(ParquetFilters, AreTheSameFromBatchesSingleKeysAndFiles) {
  constexpr uint64_t blocks = 1'000'003;
  std::vector<std::int64_t> keys(200'000);
  std::ranges::iota(keys, -1000);
  Words hashes;
  std::string lines;
  const FilterSize size{.capacity = keys.size(), .rate = 0.01, .bits = 256 * blocks};
  ParquetBloomFilter<std::int64_t> singly(size);
  for (const std::int64_t& key : keys) {
    hashes.push_back(XXH64(&key, sizeof key, 0));
    lines += std::to_string(key) + '\n';
    singly.insert(key);
  }
  ParquetBloomFilter<std::int64_t> batched(size);
  batched.insert_many(keys);
  std::string built;
  build_filter({Input::memory(lines)}, Output::string(built), {.kind = FilterKind::parquet, .size = size},
               {.type = KeyType::integer});
  EXPECT_TRUE(built.ends_with(split_block_bits(blocks, hashes)));
  EXPECT_TRUE(bytes_of(singly) == built && bytes_of(batched) == built);
  EXPECT_TRUE(ParquetBloomFilter<std::int64_t>::load(Input::memory(built)).may_contain(-1000));
  EXPECT_EQ(check_parquet_filter(Input::memory(built), {Input::memory(lines)}, Output::none(),
                                 Verdict::surely_absent, {.type = KeyType::integer})
                .results,
            0);
}

TEST(ParquetFilter, IsSizedForArrow) {
  EXPECT_EQ(plan_filter(FilterKind::parquet, {.capacity = 1'000'000, .rate = 0.01}).bits, 1 << 24);
  EXPECT_THROW(std::ignore = plan_filter(FilterKind::parquet, {.capacity = 200'000'000}), BadArgument);
  EXPECT_THROW(std::ignore = plan_filter(FilterKind::parquet, {.capacity = 1, .bits = uint64_t{1} << 34}),
               BadArgument);
}

TEST(ParquetFilter, ReadsAnyValidHeaderAndNoOther) {
  const auto load = [](const std::string& header, std::size_t bytes) {
    return Filter::load_parquet(Input::memory(header + std::string(bytes, '\0')), KeyType::text).shape().bits;
  };
  const std::string header = header_of_one_block();
  EXPECT_EQ(load("\x2C\x1C\0\0\x1C\x1C\0\0\x1C\x1C\0\0\x05\x02\x40\0"s, 32), 256);
  EXPECT_THROW(load(header, 31), DamagedFile);
  EXPECT_THROW(load(header, 33), DamagedFile);
  for (std::size_t at = 0; at < header.size(); ++at) {
    std::string damaged = header;
    damaged[at] = static_cast<char>(damaged[at] ^ 0x30);
    EXPECT_THROW(load(damaged, 32), DamagedFile) << at;
  }
}

}  // namespace
}  // namespace bitsieve::test
