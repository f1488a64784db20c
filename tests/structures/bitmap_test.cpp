#include <ranges>

#include "bitsieve/bitsieve.hpp"
#include "engine/support/machine.hpp"
#include "tests/support/back_ends.hpp"

namespace bitsieve::test {
namespace {

using std::uint32_t;
using std::uint64_t;
using Model = std::vector<bool>;

static_assert(std::ranges::forward_range<Bitmap::Ones>);

Words ones_of(const Model& model) {
  Words ones;
  for (uint64_t i = 0; i < model.size(); ++i) {
    if (model[i]) ones.push_back(i);
  }
  return ones;
}

Words ones_of(const Bitmap& bitmap) { return {bitmap.ones().begin(), Bitmap::Ones::end()}; }

void expect_same(const Bitmap& bitmap, const Model& model) {
  const Words expected = ones_of(model);
  ASSERT_EQ(bitmap.size(), model.size());
  ASSERT_EQ(bitmap.count(), expected.size());
  ASSERT_EQ(bitmap.none(), expected.empty());
  ASSERT_EQ(ones_of(bitmap), expected);
  Words found;
  for (uint64_t at = bitmap.find_first(); at != Bitmap::npos; at = bitmap.find_next(at)) found.push_back(at);
  ASSERT_EQ(found, expected);
}

class BitmapTest : public OnEachBackEnd {
 protected:
  /// The last is large enough for every parallel path.
  static std::vector<uint64_t> sizes() { return {1, 63, 64, 65, 1000, 100'003, 9'000'001}; }

  template <class Position>
  void change_batch(Bitmap& bitmap, Model& model, int kind) {
    std::vector<Position> batch(std::min<uint64_t>(model.size(), 70'000));
    for (Position& position : batch) {
      position = static_cast<Position>(below(20) == 0 ? model.size() - 1 : below(model.size()));
      model[position] = kind == 2 ? !model[position] : kind == 0;
    }
    if (kind == 0) bitmap.set_many(batch);
    if (kind == 1) bitmap.reset_many(batch);
    if (kind == 2) bitmap.flip_many(batch);

    std::ranges::generate(batch, [&] { return static_cast<Position>(below(model.size())); });
    std::vector<std::uint8_t> hits(batch.size());
    bitmap.test_many(batch, hits);
    for (std::size_t i = 0; i < batch.size(); ++i) ASSERT_EQ(hits[i], model[batch[i]] ? 1 : 0);
  }

  void change_range(Bitmap& bitmap, Model& model, int kind) {
    const uint64_t begin = below(model.size() + 1);
    const uint64_t end = begin + below(std::min<uint64_t>(model.size() - begin, 200'000) + 1);
    uint64_t ones = 0;
    for (uint64_t i = begin; i < end; ++i) {
      ones += model[i] ? 1U : 0U;
      model[i] = kind == 2 ? !model[i] : kind == 0;
    }
    ASSERT_EQ(bitmap.count_range(begin, end), ones);
    if (kind == 0) bitmap.set_range(begin, end);
    if (kind == 1) bitmap.reset_range(begin, end);
    if (kind == 2) bitmap.flip_range(begin, end);
  }

  /// Whole pages of it are empty.
  std::pair<Bitmap, Model> patchy(uint64_t size) {
    std::pair both{Bitmap(size), Model(size)};
    for (int patch = 0; patch < 20; ++patch) change_range(both.first, both.second, 2);
    return both;
  }
};
ON_EACH_BACK_END(BitmapTest);

TEST_P(BitmapTest, ChangesAgreeWithAVectorOfBool) {
  for (const uint64_t size : sizes()) {
    Bitmap bitmap(size);
    Model model(size);
    for (const int kind : {0, 2, 1, 2, 0}) {
      change_batch<uint32_t>(bitmap, model, kind);
      change_batch<uint64_t>(bitmap, model, kind);
      change_range(bitmap, model, kind);
      const uint64_t at = below(size);
      ASSERT_EQ(bitmap[at], model[at]);
      ASSERT_TRUE(bitmap.set(at).test(at));
      ASSERT_FALSE(bitmap.reset(at).test(at));
      ASSERT_TRUE(bitmap.flip(at).test(at));
      model[at] = true;
    }
    expect_same(bitmap, model);
    bitmap.clear();
    expect_same(bitmap, Model(size));
  }
}

TEST_P(BitmapTest, AlgebraAgreesWithAVectorOfBool) {
  for (const uint64_t size : sizes()) {
    const auto a = patchy(size);
    const auto b = patchy(size);
    const auto check = [&](const Bitmap& built, const Bitmap& in_place, uint64_t count, auto op) {
      Model expected(size);
      for (uint64_t i = 0; i < size; ++i) expected[i] = op(a.second[i], b.second[i]);
      ASSERT_EQ(ones_of(built), ones_of(expected));
      ASSERT_TRUE(in_place == built);
      ASSERT_EQ(count, built.count());
    };
    const Bitmap& x = a.first;
    const Bitmap& y = b.first;
    check(x & y, Bitmap(x) &= y, intersect_count(x, y), [](bool p, bool q) { return p && q; });
    check(x | y, Bitmap(x) |= y, union_count(x, y), [](bool p, bool q) { return p || q; });
    check(x ^ y, Bitmap(x) ^= y, xor_count(x, y), [](bool p, bool q) { return p != q; });
    check(x - y, Bitmap(x) -= y, diff_count(x, y), [](bool p, bool q) { return p && !q; });
  }
}

TEST(Bitmap, WorksPastTwoToThe32) {
  constexpr uint64_t edge = uint64_t{1} << 32;
  Bitmap bitmap(edge + 100);
  Words positions{5, edge - 1, edge, edge + 99};
  bitmap.set_many(positions).set_range(edge - 2, edge + 2);
  EXPECT_EQ(ones_of(bitmap), (Words{5, edge - 2, edge - 1, edge, edge + 1, edge + 99}));
  EXPECT_EQ(bitmap.find_next(Bitmap::npos), Bitmap::npos);

  // Enough for threads to share out the part that 32-bit positions reach.
  bitmap.flip_many(std::vector<uint32_t>(100'001, UINT32_MAX));
  EXPECT_FALSE(bitmap[edge - 1]);
}

TEST(Bitmap, ACallThatThrowsChangesNothing) {
  Bitmap bitmap(100);
  bitmap.set(3);
  const Bitmap before = bitmap;
  std::vector<std::uint8_t> one_hit(1);
  EXPECT_THROW(bitmap.set(100), BadArgument);
  EXPECT_THROW(bitmap.set_many(std::vector<uint32_t>{1, 2, 100}), BadArgument);
  EXPECT_THROW(bitmap.flip_many(Words{1, uint64_t{1} << 40}), BadArgument);
  EXPECT_THROW(bitmap.test_many(Words{1, 2}, one_hit), BadArgument);
  EXPECT_THROW(bitmap.set_range(0, 101), BadArgument);
  EXPECT_THROW(bitmap.set_range(9, 8), BadArgument);
  EXPECT_THROW(bitmap &= Bitmap(101), BadArgument);
  EXPECT_EQ(ones_of(bitmap), Words{3});
  EXPECT_TRUE(bitmap == before);
  EXPECT_THROW(Bitmap{Bitmap::npos}, std::bad_alloc);
}

TEST(Bitmap, AnEmptyOneAndATemporaryCanBeIterated) {
  EXPECT_EQ(ones_of(Bitmap()), Words{});
  Bitmap a(200);
  a.set(7).set(150);
  Words seen;
  for (const uint64_t id : (a | Bitmap(200)).ones()) seen.push_back(id);
  EXPECT_EQ(seen, (Words{7, 150}));
}

TEST(ResidentMemory, UntouchedPagesOfABitmapCostNothing) {
  const uint64_t before = peak_resident_memory();
  Bitmap a(uint64_t{1} << 32);
  Bitmap b(uint64_t{1} << 32);
  std::vector<uint32_t> batch(200'000);
  for (uint32_t i = 0; i < batch.size(); ++i) batch[i] = i % 1000 * 4'000'000;
  a.set_many(batch);
  for (uint32_t i = 0; i < batch.size(); ++i) batch[i] = i * 20'000;
  b.reset_many(batch);
  b.set(4'000'000).reset_range(4'000'001, b.size());
  b |= Bitmap(a) &= b;
  EXPECT_EQ(b.count(), 1);
  EXPECT_LT(peak_resident_memory() - before, uint64_t{32} << 20);
}

}  // namespace
}  // namespace bitsieve::test
