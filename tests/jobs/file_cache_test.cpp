#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "engine/io/recycling_writes.hpp"
#include "engine/pipeline/job.hpp"
#include "engine/pipeline/job_frame.hpp"
#include "engine/pipeline/tape.hpp"
#include "engine/support/machine.hpp"
#include "tests/support/file_cache.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

std::filesystem::path open_file_in(const TestFolder& folder) {
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    if (std::filesystem::read_symlink(entry, closed).parent_path() ==
        std::filesystem::canonical(folder.path()))
      return entry.path();
  }
  throw std::runtime_error("no file is open there");
}

TEST(FileCache, IsAsLargeAsMemoryAndKnowsFilesBesideAPipe) {
  const TestFolder folder;
  folder.write("in", "12345");
  const std::vector inputs{Input::file(folder / "in"), Input::file("/dev/null")};
  const Output output = Output::file(folder / "out");
  const Options options;
  const Budget budget = budget_for(options, inputs, output, Plan::sift);
  EXPECT_EQ(budget.file_cache_bytes,
            std::min(physical_memory(), read_cgroup_limits().memory.value_or(UINT64_MAX)));
  EXPECT_EQ(JobFrame(inputs, output, options, budget, {}).workspace().input_bytes, 5);
}

TEST(FileCache, IsSparedOnlyByALargeJobThatSpills) {
  const TestFolder folder;
  const Options options{.temp_dir = folder.path()};
  Budget budget = share_out(Options::min_memory, 1, false);
  budget.file_cache_bytes = 3000;
  Workspace workspace(budget, options);
  workspace.input_bytes = 5000;
  EXPECT_FALSE(workspace.uncaches_input());
  workspace.spill.append("x");
  EXPECT_TRUE(workspace.uncaches_input());
  EXPECT_FALSE(workspace.uncaches_spill());
  workspace.input_bytes = 1000;
  EXPECT_FALSE(workspace.uncaches_input());
  workspace.spill.append(std::string(750, 'x'));
  EXPECT_TRUE(workspace.uncaches_input());
  EXPECT_TRUE(workspace.uncaches_spill());
}

TEST(FileCache, LetsGoOfALargeTapeOnItsLastPass) {
  const TestFolder folder;
  folder.write("probe", "x");
  if (!move_to_disk(folder / "probe")) GTEST_SKIP() << "this file system keeps its files in memory";
  const Options options{.temp_dir = folder.path()};
  Budget budget = share_out(Options::min_memory, 1, false);
  const std::string bytes(std::size_t{4} << 20, 'x');
  budget.file_cache_bytes = bytes.size();
  Workspace workspace(budget, options);
  Tape tape(workspace, Tape::Medium::disk);
  tape.append_exactly(bytes);
  tape.close();
  const std::filesystem::path spill = open_file_in(folder);
  fsync(opened(spill).descriptor());
  TapeReader(tape, TapeReader::Pass::last).skip(bytes.size());
  EXPECT_LT(cached_bytes(spill), bytes.size() / 2);
}

TEST(FileCache, LetsGoOfALargeJobsInput) {
  const TestFolder folder;
  constexpr std::size_t keys = 50'000;
  std::string rows;
  for (std::size_t key = 0; key < keys; ++key) rows += std::to_string(key) + std::string(1000, 'x') + '\n';
  folder.write("in", rows);
  if (!move_to_disk(folder / "in")) GTEST_SKIP() << "this file system keeps its files in memory";

  const std::vector inputs{Input::file(folder / "in")};
  const Output output = Output::file(folder / "out");
  const Options options{.temp_dir = folder.path()};
  Budget budget = share_out(Options::min_memory, 1, false, Plan::sift);
  budget.store_bytes = std::size_t{1} << 20;
  budget.file_cache_bytes = rows.size();
  run_job({.command = Command::dedup, .inputs = inputs, .output = output, .options = options}, budget);
  EXPECT_LT(cached_bytes(folder / "in"), rows.size() / 2);
  EXPECT_TRUE(folder.read("out") == rows);
}

TEST(FileCache, KeepsAnOutputUnlessItsWritesAreSlow) {
  using namespace std::chrono_literals;
  const TestFolder folder;
  folder.write("probe", "x");
  if (!move_to_disk(folder / "probe")) GTEST_SKIP() << "this file system keeps its files in memory";
  constexpr std::size_t stretch = std::size_t{4} << 20;
  const auto cached_stretches = [&](WriteTime each_write) {
    std::string all = "earlier\n";
    folder.write("out", all);
    const File file(open((folder / "out").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    RecyclingWrites writes([each_write, ticks = 0]() mutable {
      ++ticks;
      return WriteTime{.processor = ticks * each_write.processor, .wall = ticks * each_write.wall};
    });
    for (char letter = 'a'; letter < 'a' + 14; ++letter) {
      all.append(stretch, letter);
      EXPECT_TRUE(writes.write(file.descriptor(), std::string_view(all).substr(all.size() - stretch)));
      fsync(opened(folder / "out").descriptor());
    }
    const std::size_t cached = cached_bytes(folder / "out");
    EXPECT_TRUE(folder.read("out") == all);
    return cached / stretch;
  };
  EXPECT_GE(cached_stretches({.processor = 1ms, .wall = 1ms}), 13);
  EXPECT_GE(cached_stretches({.processor = 1ms, .wall = 1s}), 13);
  EXPECT_LE(cached_stretches({.processor = 4ms, .wall = 4ms}), 2);
  EXPECT_GE(cached_stretches({.processor = 4ms, .wall = 1s}), 9);  // It gave up after the fourth.
}

TEST(FileCache, TimesOnlyWritesThatMayBeRecycled) {
  using namespace std::chrono_literals;
  const auto timed_writes = [](const File& file, std::size_t bytes) {
    int ticks = 0;
    RecyclingWrites writes([&] {
      ++ticks;
      return WriteTime{.processor = ticks * 4ms, .wall = ticks * 1s};
    });
    for (int i = 0; i < 6; ++i) EXPECT_TRUE(writes.write(file.descriptor(), std::string(bytes, 'x')));
    return ticks / 2;
  };
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  const File reading_end(ends[0]);
  EXPECT_EQ(timed_writes(File(ends[1]), 1), 0);
  EXPECT_EQ(timed_writes(File(open("/dev/null", O_WRONLY | O_CLOEXEC)), 1), 0);

  const TestFolder folder;
  folder.write("out", "");
  const File file(open((folder / "out").c_str(), O_WRONLY | O_CLOEXEC));
  EXPECT_EQ(timed_writes(file, 1), 6);
  EXPECT_EQ(timed_writes(file, std::size_t{4} << 20), 4);  // It gave up after the fourth.
}

}  // namespace
}  // namespace bitsieve::test
