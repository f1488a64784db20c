#include "bitsieve/bitsieve.hpp"
#include "tests/support/back_ends.hpp"

namespace bitsieve::test {
namespace {

class OccurrenceCounterTest : public OnEachBackEnd {
 protected:
  /// From the two ends of the range, which leaves pages between them untouched.
  template <class Value>
  std::vector<Value> draw(std::vector<unsigned>& model) {
    const std::uint64_t reach = std::min<std::uint64_t>(model.size(), 100'000);
    std::vector<Value> values(reach * 2 / 3);
    for (Value& value : values) {
      value = static_cast<Value>(below(2) == 0 ? below(reach) : model.size() - 1 - below(reach));
      ++model[value];
    }
    return values;
  }
};
ON_EACH_BACK_END(OccurrenceCounterTest);

TEST_P(OccurrenceCounterTest, AgreesWithPlainCounts) {
  for (const std::uint64_t size : {3U, 64U, 1001U, 9'000'001U}) {
    std::vector<unsigned> model(size);
    OccurrenceCounter counter(size);
    OccurrenceCounter other(size);
    counter.add_many(draw<std::uint32_t>(model));
    for (const std::uint64_t value : draw<std::uint64_t>(model)) counter.add(value);
    counter += other.add_many(draw<std::uint64_t>(model));

    std::array<Bitmap, 4> by_count{Bitmap(size), Bitmap(size), Bitmap(size), Bitmap(size)};
    for (std::uint64_t value = 0; value < size; ++value) {
      ASSERT_EQ(counter.count(value), std::min(model[value], 3U));
      by_count[counter.count(value)].set(value);
    }
    Bitmap at_least = by_count[3];
    EXPECT_TRUE(counter.at_least(3) == at_least);
    for (const unsigned times : {2U, 1U, 0U}) {
      EXPECT_TRUE(counter.exactly(times) == by_count[times]);
      EXPECT_TRUE(counter.at_least(times) == (at_least |= by_count[times]));
    }
    counter.clear();
    EXPECT_EQ(counter.exactly(0).count(), size);
  }
}

TEST(OccurrenceCounter, RefusesWhatTwoBitsCannotTell) {
  OccurrenceCounter counter(10);
  EXPECT_THROW(std::ignore = counter.exactly(3), BadArgument);
  EXPECT_THROW(std::ignore = counter.at_least(4), BadArgument);
  EXPECT_THROW(counter.add_many(Words{1, 10}), BadArgument);
  EXPECT_THROW(counter += OccurrenceCounter(11), BadArgument);
  EXPECT_TRUE(counter == OccurrenceCounter(10));
}

}  // namespace
}  // namespace bitsieve::test
