#include "engine/io/gathering_writer.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <random>
#include <thread>

#include "engine/io/file.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

using namespace std::chrono_literals;

class Gathering : public testing::Test {
 protected:
  TestFolder folder;
  File file{open((folder / "out").c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600)};
  Output output = Output::descriptor(file.descriptor());
};

TEST_F(Gathering, WritesWholePiecesInOrderAndFewTimes) {
  std::mt19937_64 random(1);
  GatheringWriter writer(output, 24h);
  std::string all;
  std::set<std::size_t> piece_ends{0};
  std::set<std::size_t> write_ends;
  for (int i = 0; i < 300; ++i) {
    const std::string piece(random() % (std::size_t{2} << (random() % 21)), static_cast<char>(i));
    writer.write(piece);
    piece_ends.insert((all += piece).size());
    const std::size_t written = std::filesystem::file_size(folder / "out");
    ASSERT_TRUE(piece_ends.contains(written));
    ASSERT_LE(all.size() - written, GatheringWriter::most_held);
    write_ends.insert(written);
  }
  writer.commit();
  EXPECT_TRUE(folder.read("out") == all);
  EXPECT_LE(write_ends.size(), 1 + (all.size() / (GatheringWriter::most_held / 2)));
}

TEST_F(Gathering, LetsATrickleThrough) {
  GatheringWriter writer(output, 1ms);
  writer.write("a\n");
  std::this_thread::sleep_for(2ms);
  writer.write("b\n");
  EXPECT_EQ(folder.read("out"), "a\nb\n");
}

TEST_F(Gathering, HoldsNothingWithoutPatience) {
  GatheringWriter writer(output, GatheringWriter::no_patience);
  writer.write("a\n");
  EXPECT_EQ(folder.read("out"), "a\n");
}

TEST_F(Gathering, HoldsNothingFromAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_NONBLOCK), 0);
  const File reading(ends[0]);
  const File writing(ends[1]);
  GatheringWriter writer(Output::descriptor(writing.descriptor()), 24h);
  writer.write("a\n");
  std::array<char, 4> bytes{};
  EXPECT_EQ(read(reading.descriptor(), bytes.data(), bytes.size()), 2);
}

}  // namespace
}  // namespace bitsieve::test
