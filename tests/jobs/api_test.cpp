// The job calls as a program sees them: callbacks, progress, cancellation, files and errors.
#include <gmock/gmock.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include "bitsieve/bitsieve.hpp"
#include "engine/io/byte_source.hpp"
#include "engine/io/file.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Options integers() { return {.type = KeyType::integer}; }

std::string numbered_lines(std::uint64_t last) {
  std::string text;
  for (std::uint64_t key = 1; key <= last; ++key) text += std::to_string(key) + '\n';
  return text;
}

Output collect_into(std::vector<Result>& results) {
  return Output::callback([&](std::span<const Result> batch) { results.append_range(batch); });
}

TEST(JobApi, ACallbackGetsSidesAndCounts) {
  const Input left = Input::memory("5\n-2\n5\n");
  const Input right = Input::memory("9\n5\n");
  const auto minus_two = static_cast<std::uint64_t>(-2);
  std::vector<Result> results;
  const Stats stats = compare(left, right, collect_into(results), integers());
  EXPECT_THAT(results, ElementsAre(Result{minus_two, true, Side::left, 0}, Result{5, false, Side::both, 0},
                                   Result{9, false, Side::right, 0}));
  EXPECT_EQ(std::tuple(stats.results, stats.left_only, stats.right_only, stats.in_both),
            std::tuple(3, 1, 1, 1));

  results.clear();
  count({left, right}, collect_into(results), {.type = KeyType::integer, .top = 2});
  EXPECT_THAT(results, ElementsAre(Result{5, false, Side::none, 3}, Result{minus_two, true, Side::none, 1}));
}

TEST(JobApi, CallbacksComeInOrderAndTheirExceptionsArrive) {
  const std::string text = numbered_lines(1'000'000);
  std::uint64_t last = 0;
  const auto follow = [&](std::span<const Result> batch) {
    for (const Result& result : batch) {
      ++last;
      if (result.value != last || last == 900'000) throw std::range_error(std::to_string(result.value));
    }
  };
  EXPECT_THAT([&] { unite({Input::memory(text)}, Output::callback(follow), integers()); },
              ThrowsMessage<std::range_error>(testing::StrEq("900000")));
}

TEST(JobApi, ProgressAndStatsAccountForEachInput) {
  Options options{.type = KeyType::integer, .skip_invalid = true};
  std::vector<std::string> inputs_seen;
  Progress last;
  options.progress = [&](const Progress& progress) {
    if (inputs_seen.empty() || inputs_seen.back() != progress.input) inputs_seen.emplace_back(progress.input);
    last = progress;
  };
  const Stats stats =
      diff({Input::memory("id\n1\n\n2\n", "a"), Input::memory("2\n2x\ny\n", "b")}, Output::none(), options);
  EXPECT_THAT(inputs_seen, ElementsAre("a", "b", ""));
  EXPECT_EQ(std::tuple(last.phase, last.bytes_read, last.bytes_total, last.rows),
            std::tuple(Progress::Phase::writing, 15, 15, 5));
  EXPECT_EQ(stats.results, 1);
  EXPECT_EQ(std::tuple(stats.inputs[0].bytes, stats.inputs[0].rows, stats.inputs[0].skipped),
            std::tuple(8, 2, 0));
  EXPECT_EQ(std::tuple(stats.inputs[1].bytes, stats.inputs[1].rows, stats.inputs[1].skipped),
            std::tuple(7, 3, 2));
  EXPECT_THAT(stats.inputs[1].first_skipped, testing::StartsWith("b:2: '2x'"));
}

TEST(JobApi, AStopEndsTheWaitForAPipeAndKeepsTheOldOutput) {
  const TestFolder folder;
  folder.write("out", "old");
  for (const std::string_view sent : {"", "1\n2\n"}) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const File reading(ends[0]);
    const File writing(ends[1]);
    ASSERT_TRUE(write_fully(writing.descriptor(), sent));
    std::stop_source stop;
    int reports = 0;
    const auto stop_while_waiting = [&](const Progress&) {
      if (++reports == 2) stop.request_stop();
    };
    EXPECT_THROW(unite({Input::descriptor(reading.descriptor())}, Output::file(folder / "out"),
                       {.type = KeyType::integer, .progress = stop_while_waiting, .stop = stop.get_token()}),
                 Cancelled);
  }
  EXPECT_EQ(folder.read("out"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("out"));
}

TEST(JobApi, ACancelledTaskGroupDoesNotCutAJobShort) {
  const std::string text = numbered_lines(300'000);
  std::uint64_t results = 0;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    results = unite({Input::memory(text)}, Output::none(), integers()).results;
  });
  EXPECT_EQ(results, 300'000);
}

TEST(JobApi, AnOutputKeepsItsModeAndItsLink) {
  const TestFolder folder;
  folder.write("real/ids", "2\n1\n2\n");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(folder / "real/ids", mode);
  fs::create_symlink("real/ids", folder / "link");
  fs::create_symlink("real/new", folder / "dangling");
  for (const char* name : {"link", "dangling"}) {
    unite({Input::file(folder / "link")}, Output::file(folder / name), integers());
    EXPECT_TRUE(fs::is_symlink(folder / name));
    EXPECT_EQ(folder.read(name), "1\n2\n");
  }
  EXPECT_EQ(fs::status(folder / "real/ids").permissions(), mode);
}

TEST(JobApi, AnInputThatShrinksIsAnError) {
  const TestFolder folder;
  folder.write("a", numbered_lines(200'000));
  for (const std::uint64_t size : {100U, 1'200'000U}) {
    const auto source = open_bytes(Input::file(folder / "a"));
    fs::resize_file(folder / "a", size);
    std::vector<char> block(1 << 18);
    const auto read_all = [&] {
      while (const auto offset = source->reserve(block.size())) source->read_reserved(*offset, block);
      while (source->read(block)) {
      }
    };
    EXPECT_THAT(read_all, ThrowsMessage<BadInput>(HasSubstr("shrank")));
    folder.write("a", numbered_lines(200'000));
  }
}

TEST(JobApi, FaultsHaveTheirKinds) {
  const Input good = Input::memory("1\n");
  EXPECT_THROW(intersect({good}, Output::none(), integers()), BadArgument);
  EXPECT_THROW(unite({good}, Output::none(), {.type = KeyType::floating}), BadArgument);
  EXPECT_THROW(unite({good}, Output::none(), {.type = KeyType::integer, .top = 3}), BadArgument);
  EXPECT_THROW(occurs(Times::between(3, 2), {good}, Output::none(), integers()), BadArgument);
  EXPECT_THROW(unite({Input::memory("1x")}, Output::none(), integers()), BadInput);
  EXPECT_THAT([&] { unite({good, Input::file("/nonexistent/ids")}, Output::none(), integers()); },
              testing::Throws<IoError>(testing::Property(
                  &IoError::code, std::make_error_code(std::errc::no_such_file_or_directory))));
}

}  // namespace
}  // namespace bitsieve::test
