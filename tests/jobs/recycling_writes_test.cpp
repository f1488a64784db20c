#include "engine/io/recycling_writes.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace bitsieve::test {
namespace {

using namespace std::chrono_literals;

/// The choice after stretches of ten million bytes, which are slow from 7 ms. Recycling ones mostly wait.
RecyclingChoice choice_after(std::initializer_list<std::chrono::milliseconds> times) {
  RecyclingChoice choice;
  for (const auto time : times)
    choice.note(10'000'000, {.processor = choice.recycles() ? 1ms : time, .wall = time});
  return choice;
}

TEST(Recycling, StartsAfterThreeSlowStretchesInARow) {
  EXPECT_FALSE(choice_after({6ms, 6ms, 6ms, 6ms}).recycles());
  EXPECT_FALSE(choice_after({900ms, 900ms, 2ms, 900ms, 900ms}).recycles());
  EXPECT_TRUE(choice_after({2ms, 8ms, 8ms, 8ms}).recycles());
  EXPECT_TRUE(choice_after({900ms, 900ms, 900ms, 2ms, 2ms}).recycles());
}

TEST(Recycling, EndsForGoodOnASlowDisk) {
  EXPECT_TRUE(choice_after({8ms, 8ms, 8ms, 56ms}).recycles());
  EXPECT_FALSE(choice_after({8ms, 8ms, 8ms, 58ms}).recycles());
  EXPECT_FALSE(choice_after({8ms, 8ms, 8ms, 40ms, 2ms, 40ms}).recycles());
  EXPECT_FALSE(choice_after({8ms, 8ms, 8ms, 58ms, 2ms, 8ms, 8ms, 8ms}).recycles());
}

TEST(Recycling, OutlastsAStallWithWhatItSaved) {
  EXPECT_TRUE(choice_after({8ms, 8ms, 8ms, 2ms, 2ms, 66ms}).recycles());
}

TEST(Recycling, DoesNotStartForWaiting) {
  RecyclingChoice choice;
  for (int i = 0; i < 10; ++i) choice.note(10'000'000, {.processor = 2ms, .wall = 900ms});
  EXPECT_FALSE(choice.recycles());
}

TEST(Recycling, CountsSleepOnlyOnTheWallClock) {
  const WriteTime start = WriteTime::now();
  std::this_thread::sleep_for(100ms);
  const WriteTime end = WriteTime::now();
  EXPECT_LT(2 * (end.processor - start.processor), end.wall - start.wall);
}

}  // namespace
}  // namespace bitsieve::test
