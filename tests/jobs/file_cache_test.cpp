#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "engine/pipeline/job.hpp"
#include "engine/pipeline/workspace.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

std::size_t cached_bytes(const std::filesystem::path& path) {
  const File file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::size_t size = std::filesystem::file_size(path);
  const auto page = static_cast<std::size_t>(getpagesize());
  std::vector<unsigned char> pages((size + page - 1) / page);
  void* const mapped = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  EXPECT_EQ(mincore(mapped, size, pages.data()), 0);
  munmap(mapped, size);
  return page *
         static_cast<std::size_t>(std::ranges::count_if(pages, [](auto flags) { return flags % 2 != 0; }));
}

TEST(FileCache, IsOutgrownOnlyByALargeJobThatSpills) {
  const TestFolder folder;
  const Options options{.temp_dir = folder.path()};
  Budget budget = share_out(Options::min_memory, 1, false);
  budget.file_cache_bytes = 3000;
  Workspace workspace(budget, options);
  workspace.input_bytes = 5000;
  EXPECT_FALSE(workspace.outgrows_file_cache());
  workspace.spill.append("x");
  EXPECT_TRUE(workspace.outgrows_file_cache());
  workspace.input_bytes = 1000;
  EXPECT_FALSE(workspace.outgrows_file_cache());
  workspace.spill.append(std::string(1000, 'x'));
  EXPECT_TRUE(workspace.outgrows_file_cache());
}

TEST(FileCache, LetsGoOfTheInputOfSuchAJob) {
  const TestFolder folder;
  constexpr std::size_t keys = 50'000;
  std::string rows;
  for (std::size_t key = 0; key < keys; ++key) rows += std::to_string(key) + std::string(1000, 'x') + '\n';
  folder.write("in", rows);
  const File file(open((folder / "in").c_str(), O_RDONLY | O_CLOEXEC));
  fsync(file.descriptor());
  posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
  if (cached_bytes(folder / "in") > 0) GTEST_SKIP() << "this file system keeps its files in memory";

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

}  // namespace
}  // namespace bitsieve::test
