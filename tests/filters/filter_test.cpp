// The filter classes, and their file.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "bitsieve/bitsieve.hpp"
#include "engine/support/parallel.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/filter_model.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

using std::uint64_t;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string golden(const std::string& name) {
  return read_file(std::filesystem::path(BITSIEVE_SOURCE_DIR) / "tests/filters/golden" / name);
}

Words sequence(uint64_t first, std::size_t count) {
  Words keys(count);
  std::ranges::iota(keys, first);
  return keys;
}

/// The bytes that follow the header, by the format's page.
std::string model_bits(const FilterShape& shape, const std::vector<std::int64_t>& keys) {
  std::vector<unsigned char> bytes(shape.bytes());
  const auto set = [&](uint64_t bit) { bytes[bit / 8] |= static_cast<unsigned char>(1U << (bit % 8)); };
  for (const std::int64_t key : keys) {
    const uint64_t hash = model::mix(static_cast<uint64_t>(key) + ((key < 0 ? 2 : 1) * model::golden));
    for (unsigned i = 0; i < shape.probes; ++i) {
      const uint64_t probe = i == 0 ? hash : model::mix(hash + (i * model::golden));
      if (shape.kind == FilterKind::blocked) {
        std::ranges::for_each(model::block_bits(model::reduce(probe, shape.bits / 256), probe), set);
      } else if (shape.kind == FilterKind::classic) {
        set(model::reduce(probe, shape.bits));
      } else {
        const uint64_t counter = model::reduce(probe, shape.bits / 4);
        const uint64_t shift = counter % 2 * 4;
        if (((bytes[counter / 2] >> shift) & 15) < 15)
          bytes[counter / 2] += static_cast<unsigned char>(1U << shift);
      }
    }
  }
  return {bytes.begin(), bytes.end()};
}

class Filters : public OnEachBackEnd {
 protected:
  template <FilterKind Kind>
  void check_against_model(std::size_t count) {
    std::vector<std::int64_t> keys(count);
    std::ranges::generate(keys, [&] { return static_cast<std::int64_t>(random()) >> below(64); });
    BasicBloomFilter<std::int64_t, Kind> batched({.capacity = 3 * count, .rate = 1e-6});
    auto one_thread = batched;
    auto singly = batched;
    batched.insert_many(keys);
    run_with_threads(1, [&] { one_thread.insert_many(keys); });
    for (const std::int64_t key : keys) singly.insert(key);
    EXPECT_TRUE(bytes_of(batched).substr(64) == model_bits(batched.shape(), keys));
    EXPECT_TRUE(one_thread == batched);
    EXPECT_TRUE(singly == batched);
    EXPECT_TRUE(Filter::load(Input::memory(bytes_of(batched))) == batched);

    for (std::size_t i = 0; i < count; i += 2)
      keys[i] = static_cast<std::int64_t>(random() | uint64_t{1} << 62);
    std::vector<std::uint8_t> hits(count);
    batched.may_contain_many(keys, hits);
    for (std::size_t i = 0; i < count; ++i)
      ASSERT_TRUE(hits[i] == i % 2 && batched.may_contain(keys[i]) == (i % 2 == 1)) << i;
  }

  template <class Key>
  void check_one_probe(uint64_t capacity) {
    // The model takes no key from 2^63 on.
    const auto draw = [&] {
      return static_cast<Key>(static_cast<Key>(random()) >> (1 + below((8 * sizeof(Key)) - 1)));
    };
    std::vector<Key> keys(9001);
    std::ranges::generate(keys, draw);
    BloomFilter<Key> filter({.capacity = capacity, .rate = 0.01});
    ASSERT_EQ(filter.shape().probes, 1U);
    filter.insert_many(keys);
    EXPECT_TRUE(bytes_of(filter).substr(64) == model_bits(filter.shape(), {keys.begin(), keys.end()}));

    for (std::size_t i = 0; i < keys.size(); i += 2) keys[i] = draw();
    std::vector<std::uint8_t> hits(keys.size());
    filter.may_contain_many(keys, hits);
    for (std::size_t i = 0; i < hits.size(); ++i)
      ASSERT_EQ(hits[i], filter.may_contain(keys[i]) ? 1 : 0) << i;
  }

  template <FilterKind Kind>
  static void check_golden(const std::string& name) {
    const auto loaded = BasicBloomFilter<std::string, Kind>::load(Input::memory(golden(name)));
    BasicBloomFilter<std::string, Kind> built({.capacity = 1000, .rate = 1e-4});
    for (std::size_t length = 1; length <= 300; ++length) {
      EXPECT_TRUE(loaded.may_contain(std::string(length, 'x')));
      built.insert(std::string(length, 'x'));
    }
    EXPECT_FALSE(loaded.may_contain("y"));
    EXPECT_TRUE(bytes_of(built) == golden(name));
  }
};
ON_EACH_BACK_END(Filters);

TEST_P(Filters, HaveTheBitsThatTheFormatDefines) {
  for (const std::size_t count : {1001U, 300'007U}) {  // The second goes in parallel, in two rounds.
    check_against_model<FilterKind::blocked>(count);
    check_against_model<FilterKind::classic>(count);
    check_against_model<FilterKind::counting>(count);
  }
}

// With one probe, the kernel does the mixing. The filters lie in the cache and in memory.
TEST_P(Filters, HaveTheFormatsBitsWithOneProbe) {
  for (const uint64_t capacity : {10'000U, 1'000'000U}) {
    check_one_probe<uint64_t>(capacity);
    check_one_probe<std::int64_t>(capacity);
    check_one_probe<std::int32_t>(capacity);
  }
}

TEST_P(Filters, ReadAndWriteTheGoldenFiles) {
  check_golden<FilterKind::blocked>("v1-blocked-text.bloom");
  check_golden<FilterKind::classic>("v1-classic-text.bloom");
  check_golden<FilterKind::counting>("v1-counting-text.bloom");
  const auto integers = BloomFilter<std::int64_t>::load(Input::memory(golden("v1-blocked-int.bloom")));
  for (std::int64_t key = -600; key < 600; ++key)
    EXPECT_EQ(integers.may_contain(key), key >= -100 && key <= 100) << key;
  EXPECT_TRUE(
      BloomFilter<Ipv4>::load(Input::memory(golden("v1-blocked-ipv4.bloom"))).may_contain({0xC0000201}));
  EXPECT_TRUE(BloomFilter<std::string>::load(Input::memory(golden("v1-blocked-folded.bloom")))
                  .may_contain(" STRASSE"));
  const auto check_cells = [](const std::string& name, std::vector<Field> fields, const std::string& key) {
    std::string built;
    build_filter({{.source = "a;b;c\n", .name = "t", .fields = std::move(fields), .csv = true}},
                 Output::string(built), {});
    EXPECT_TRUE(built == golden(name));
    EXPECT_TRUE(BloomFilter<std::string>::load(Input::memory(golden(name))).may_contain(key));
  };
  check_cells("v1-blocked-rows.bloom", {}, "a;b;c");
  check_cells("v1-blocked-fields.bloom", {3, 1}, "c\ta");
  std::string joined;
  build_filter({Input::memory("c\ta\n")}, Output::string(joined), {});
  EXPECT_TRUE(joined == golden("v1-blocked-joined.bloom"));
  EXPECT_TRUE(
      BloomFilter<std::string>::load(Input::memory(golden("v1-blocked-joined.bloom"))).may_contain("c\ta"));
}

TEST(Filter, TextsHashInABatchAsTheyDoSingly) {
  std::mt19937_64 random(1);
  std::vector<std::string> keys;
  for (std::size_t length = 0; length <= 260; ++length) {
    for (int i = 0; i < 600; ++i) keys.emplace_back(std::to_string(random())).resize(length, 'x');
  }
  std::shuffle(keys.begin(), keys.end(), random);
  std::ranges::sort(std::span(keys).first(keys.size() / 2), {}, &std::string::size);  // Long runs, then none.
  BloomFilter<std::string> batched({.capacity = keys.size(), .rate = 0.01});
  auto singly = batched;
  batched.insert_many(keys);
  for (const std::string& key : keys) singly.insert(key);
  EXPECT_TRUE(batched == singly);
}

TEST(Filter, NumbersHashByValue) {
  BloomFilter<std::int8_t> narrow({.capacity = 10, .rate = 1e-9});
  narrow.insert_many(std::vector<std::int8_t>{-1, 7});
  const std::string bytes = bytes_of(narrow);
  EXPECT_TRUE(BloomFilter<long long>::load(Input::memory(bytes)).may_contain(-1));
  EXPECT_TRUE(BloomFilter<std::uint16_t>::load(Input::memory(bytes)).may_contain(7));
  EXPECT_TRUE(BloomFilter<std::uint32_t>::load(Input::memory(bytes)).may_contain(7));
  EXPECT_FALSE(BloomFilter<uint64_t>::load(Input::memory(bytes)).may_contain(UINT64_MAX));

  narrow.insert(5'000'000'000);
  EXPECT_TRUE(BloomFilter<long long>::load(Input::memory(bytes_of(narrow))).may_contain(5'000'000'000));
  EXPECT_FALSE(narrow.may_contain(255));

  BloomFilter<float> floats({.capacity = 10, .rate = 1e-9});
  floats.insert_many(std::vector{-0.0F, 1.5F, -NAN});
  const auto doubles = BloomFilter<double>::load(Input::memory(bytes_of(floats)));
  EXPECT_TRUE(doubles.may_contain(0.0) && doubles.may_contain(1.5) && doubles.may_contain(std::nan("7")));
  EXPECT_FALSE(doubles.may_contain(-1.5));
}

TEST(Filter, TheUnionIsTheFilterOfAllTheKeys) {
  const auto check = [](auto a) {
    auto b = a;
    auto all = a;
    a.insert_many(sequence(0, 600));
    b.insert_many(sequence(600, 400));
    all.insert_many(sequence(0, 1000));
    EXPECT_TRUE((a |= b) == all);
    EXPECT_THAT([&] { a |= BloomFilter<double>({.capacity = 5000}); },
                ThrowsMessage<BadArgument>(HasSubstr("key type (int and float)")));
  };
  check(BloomFilter<uint64_t>({.capacity = 1000}));
  check(ClassicBloomFilter<uint64_t>({.capacity = 1000}));
  check(CountingBloomFilter<uint64_t>({.capacity = 1000}));
}

TEST(Filter, RemovalUndoesInsertionOrChangesNothing) {
  CountingBloomFilter<uint64_t> filter({.capacity = 20'000, .rate = 1e-6});
  filter.insert_many(sequence(0, 10'000));
  const auto before = filter;
  filter.insert_many(sequence(10'000, 10'000));
  const auto full = filter;
  EXPECT_THROW(filter.remove_many(sequence(10'000, 10'001)), BadArgument);
  EXPECT_TRUE(filter == full);
  filter.remove_many(sequence(10'000, 10'000));
  EXPECT_TRUE(filter == before);

  filter.insert_many(Words(20, 7));
  filter.remove_many(Words(40, 7));
  EXPECT_TRUE(filter.may_contain(7)) << "a full counter never falls";
}

TEST(Filter, AnOverfullOneIsNotSaved) {
  const TestFolder folder;
  folder.write("f", "old");
  BloomFilter<uint64_t> filter({.capacity = 1000});
  filter.insert_many(sequence(0, 2000));
  EXPECT_THAT([&] { filter.save(folder / "f"); },
              testing::Throws<LimitExceeded>(testing::Property(
                  &LimitExceeded::needed, testing::AllOf(testing::Ge(2000), testing::Le(2500)))));
  EXPECT_EQ(folder.read("f"), "old");
}

TEST(Filter, EveryDamageToAFileIsNoticed) {
  const std::string whole = golden("v1-classic-text.bloom");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = static_cast<char>(changed[at] ^ (1 << (at % 8)));
    ASSERT_THROW(std::ignore = Filter::load(Input::memory(changed)), DamagedFile) << at;
    ASSERT_THROW(std::ignore = Filter::load(Input::memory(whole.substr(0, at))), DamagedFile) << at;
  }
  EXPECT_THROW(std::ignore = Filter::load(Input::memory(whole + '\0')), DamagedFile);
  EXPECT_THAT([&] { std::ignore = BloomFilter<int>::load(Input::memory(whole)); },
              ThrowsMessage<BadInput>(HasSubstr("classic filter of text keys")));
}

TEST(Filter, TakesHashFunctionsAsTemplateArguments) {
  using namespace std::string_view_literals;
  static_assert(BkdrHash()("a\0\xFF"sv) == (97 * 131 * 131) + 255);
  static_assert(DjbHash()("a\0\xFF"sv) == (((5381ULL * 33) + 97) * 33 * 33) + 255);
  static_assert(ApHash()("ab") == (97 ^ ~((97ULL << 11) ^ 98 ^ (97 >> 5))));

  ClassicBloomFilter<std::string_view, BkdrHash, ApHash, DjbHash> filter({.capacity = 1000, .bits = 10'007});
  filter.insert("a\0b"sv);
  EXPECT_TRUE(filter.may_contain("a\0b"sv));
  EXPECT_FALSE(filter.may_contain("a\0c"sv));
  EXPECT_EQ(filter.bits().count(), 3);

  const auto shifted = [seed = filter.shape().bits](int key) { return seed + static_cast<unsigned>(key); };
  ClassicBloomFilter<int, decltype(shifted)> seeded({.capacity = 10, .bits = 10'000}, shifted);
  seeded.insert(1);
  EXPECT_EQ(seeded.bits().find_first(), 8);
  EXPECT_TRUE(filter.bits()[DjbHash()("a\0b"sv) % 10'007]);
}

}  // namespace
}  // namespace bitsieve::test
