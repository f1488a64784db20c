#include "engine/io/recycling_writes.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <random>

#include "engine/io/file.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

using namespace std::chrono_literals;

/// The choice after stretches of ten million bytes, which are slow from 7 ms.
RecyclingChoice choice_after(std::initializer_list<std::chrono::milliseconds> times) {
  RecyclingChoice choice;
  for (const auto time : times) choice.note(10'000'000, time);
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

TEST(Recycling, LosesNoByteOfAFileThatItAppendsTo) {
  const TestFolder folder;
  std::string all = "earlier\n";
  folder.write("out", all);
  const File file(open((folder / "out").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  RecyclingChoice choice = choice_after({8ms, 8ms, 8ms});
  choice.note(std::uint64_t{1} << 40, 0ms);  // So much saved that no disk ends it.
  RecyclingWrites writes(choice);
  std::mt19937_64 random(1);
  while (all.size() < 40'000'000) {
    const std::string piece(random() % 1'000'000, static_cast<char>(all.size()));
    ASSERT_TRUE(writes.write(file.descriptor(), piece));
    all += piece;
  }
  EXPECT_TRUE(folder.read("out") == all);
}

}  // namespace
}  // namespace bitsieve::test
