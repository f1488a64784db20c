// A small job of each plan meets a fault at each of its calls in turn.
#include <gmock/gmock.h>
#include <unistd.h>

#include <map>

#include "bitsieve/bitsieve.hpp"
#include "engine/io/file.hpp"
#include "engine/pipeline/job.hpp"
#include "kernels/mixing.hpp"
#include "tests/faults/trap.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

namespace fs = std::filesystem;

struct Setting {
  std::vector<Input> inputs;
  Output output;
  Options options;
};

struct SmallJob {
  const char* name;
  std::vector<std::string> inputs;
  const char* output;
  bool spills;
  Stats (*run)(Setting& setting);
};

template <Command Chosen, KeyType Type>
Stats under_tiny_budget(Setting& setting) {
  Budget budget = share_out(Options::min_memory, 2, true);
  budget.block_bytes = 1000;
  budget.batch_keys = budget.leaf_keys = 128;
  budget.page_bytes = 512;
  budget.store_bytes = budget.min_fold_bytes = budget.ranking_bytes = 2048;
  budget.fan_in = budget.shards = budget.partitions = 2;
  budget.running_set_bytes = 20'000;
  setting.options.type = Type;
  if (Chosen == Command::count) setting.options.top = Options::top_all;
  return run_job({Chosen, setting.inputs, setting.output, setting.options}, budget);
}

std::vector<SmallJob> small_jobs() {
  using enum Command;
  constexpr KeyType numbers = KeyType::integer;
  constexpr KeyType text = KeyType::text;
  return {
      {"aggregate", {"in.txt", "pipe"}, "out", true, under_tiny_budget<intersect, numbers>},
      {"rank", {"in.txt"}, "out", true, under_tiny_budget<count, numbers>},
      {"stored",
       {"in.roaring", "in.roaring", "in.txt"},
       "out.roaring",
       true,
       under_tiny_budget<unite, numbers>},
      {"narrow",
       {"in.roaring", "in.roaring", "in.roaring"},
       "out.u64.zst",
       true,
       under_tiny_budget<intersect, numbers>},
      {"text_keys", {"in.txt", "in.gz"}, "out", true, under_tiny_budget<compare, text>},
      {"spilled_rows", {"in.csv"}, "out.gz", true, under_tiny_budget<dedup, text>},
      {"streamed_rows",
       {"in.txt", "pipe"},
       "out",
       false,
       [](Setting& s) { return bitsieve::keep(s.inputs[0], {s.inputs[1]}, s.output, s.options); }},
      {"build_filter",
       {"in.txt"},
       "out",
       false,
       [](Setting& s) { return build_filter(s.inputs, s.output, {}, s.options); }},
      {"add_to_filter",
       {"in.gz"},
       "out",
       false,
       [](Setting& s) { return add_to_filter(s.output.name, s.inputs, s.options); }},
      {"remove_from_filter",
       {"in.head"},
       "out",
       false,
       [](Setting& s) { return remove_from_filter(s.output.name, s.inputs, s.options); }},
      {"merge_filters",
       {"in.bloom", "more.bloom"},
       "out",
       false,
       [](Setting& s) { return merge_filters(s.inputs, s.output, s.options); }},
      {"check_filter",
       {"in.bloom", "in.gz"},
       "out",
       false,
       [](Setting& s) {
         return check_filter(s.inputs[0], {s.inputs[1]}, s.output, Verdict::maybe_present, s.options);
       }},
  };
}

std::string scattered_keys(std::uint64_t from, std::uint64_t count, std::string_view tail = "\n") {
  std::string text;
  for (std::uint64_t i = from; i < from + count; ++i)
    text += std::to_string(kernels::mixed(i % 500) >> 32) + std::string(tail);
  return text;
}

std::ptrdiff_t open_descriptors() { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); }

Trap::Effect failing_with(int error) {
  return [error](int, std::size_t&) { return error; };
}

class Faults : public testing::TestWithParam<SmallJob> {
 protected:
  void SetUp() override {
    folder_.write("in.txt", scattered_keys(0, 600));
    folder_.write("in.csv", scattered_keys(300, 300, ",\"a\nb\"\r\n"));
    const Input keys = Input::file(folder_ / "in.txt");
    unite({Input::memory(piped_)}, Output::file(folder_ / "in.gz"));
    unite({keys}, Output::file(folder_ / "in.roaring"));
    build_filter({keys}, Output::file(folder_ / "in.bloom"), {.kind = FilterKind::counting});
    folder_.write("in.head", scattered_keys(0, 100));
    build_filter({Input::memory("more\n")}, Output::file(folder_ / "more.bloom"),
                 {.kind = FilterKind::counting});
    folder_.write(GetParam().output, old_ = folder_.read("in.bloom"));
    names_ = folder_.names();
    const Stats stats = attempt([](const auto& job) { return job(); });
    ASSERT_EQ(stats.bytes_spilled > 0, GetParam().spills);
    answer_ = folder_.read(GetParam().output);
    ASSERT_GT(stats.results, 0);
  }

  /// Gives the number of places for the trap. Each must leave the right answer, or an error and the old file.
  std::uint64_t spring_everywhere(Call call, const Trap::Effect& effect, const std::string& message,
                                  bool from_then_on = false) {
    const std::ptrdiff_t descriptors = open_descriptors();
    for (std::uint64_t nth = 1;; ++nth) {
      SCOPED_TRACE(nth);
      bool sprang = false;
      std::exception_ptr fault;
      attempt([&](const auto& job) {
        const Trap trap(call, nth, from_then_on ? UINT64_MAX : nth, effect);
        try {
          job();
        } catch (...) {
          fault = std::current_exception();
        }
        sprang = trap.sprang();
      });
      if (fault) {
        ++errors;
        EXPECT_THAT([&] { std::rethrow_exception(fault); },
                    testing::ThrowsMessage<std::exception>(testing::ContainsRegex(message)));
      }
      EXPECT_TRUE(folder_.read(GetParam().output) == (fault ? old_ : answer_)) << "failed: " << bool(fault);
      EXPECT_EQ(folder_.names(), names_);
      EXPECT_EQ(open_descriptors(), descriptors);
      if (sprang && !HasFailure()) continue;
      RecordProperty("places", static_cast<int>(places_ += nth - 1));
      return nth - 1;
    }
  }

  /// Cuts an input in half while a descriptor reads it, until the next attempt.
  void truncate(int descriptor) {
    const fs::path path = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
    if (path.stem() != "in") return;
    truncated_[path.filename()] = read_file(path);
    fs::resize_file(path, fs::file_size(path) / 2);
  }

  std::stop_source stop;
  std::uint64_t errors = 0;

 private:
  /// Sets the files up afresh, and lets `runner` call the job.
  template <class Runner>
  auto attempt(const Runner& runner) -> decltype(runner(std::function<Stats()>())) {
    for (const auto& [name, bytes] : std::exchange(truncated_, {})) folder_.write(name, bytes);
    folder_.write(GetParam().output, old_);
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    const File pipe_out(ends[0]);
    EXPECT_TRUE(write_fully(File(ends[1]).descriptor(), piped_));
    stop = {};
    Setting setting{.inputs = {},
                    .output = Output::file(folder_ / GetParam().output),
                    .options = {.temp_dir = folder_.path(), .stop = stop.get_token()}};
    for (const std::string& name : GetParam().inputs)
      setting.inputs.push_back(name == "pipe" ? Input::descriptor(ends[0]) : Input::file(folder_ / name));
    return runner([&] { return GetParam().run(setting); });
  }

  TestFolder folder_;
  std::string piped_ = scattered_keys(450, 100) + "77\n";
  std::map<std::string, std::string> truncated_;
  std::set<std::string> names_;
  std::string old_;
  std::string answer_;
  std::uint64_t places_ = 0;
};
INSTANTIATE_TEST_SUITE_P(In, Faults, testing::ValuesIn(small_jobs()),
                         [](const auto& test) { return test.param.name; });

TEST_P(Faults, OfTheDiskAreAllReported) {
  std::uint64_t places = 0;
  for (const Call call : {Call::read, Call::write, Call::sync, Call::rename}) {
    const std::uint64_t found = spring_everywhere(call, failing_with(EIO), ": cannot .*Input/output error");
    EXPECT_GT(found, 0);
    places += found;
  }
  places += spring_everywhere(Call::write, failing_with(ENOSPC), "No space left", true);
  EXPECT_EQ(errors, places);
}

TEST_P(Faults, OfAllocationLeaveAWholeFile) {
  spring_everywhere(Call::allocation, failing_with(ENOMEM), "bad_alloc");
  EXPECT_GT(errors, 0);
}

TEST_P(Faults, OfOpeningLeaveAWholeFile) {
  for (const bool from_then_on : {false, true})
    spring_everywhere(Call::open, failing_with(EMFILE), "Too many open files", from_then_on);
  EXPECT_GT(errors, 0);
}

TEST_P(Faults, ThatOnlyInterruptChangeNothing) {
  const auto shorten = [](int, std::size_t& bytes) {
    bytes = (bytes + 2) / 3;
    return 0;
  };
  for (const Call call : {Call::read, Call::write}) {
    EXPECT_GT(spring_everywhere(call, shorten, "^$"), 0);
    EXPECT_GT(spring_everywhere(call, failing_with(EINTR), "^$"), 0);
  }
  EXPECT_EQ(errors, 0);
}

TEST_P(Faults, OfAnInputThatShrinksAreNoticed) {
  const auto cut = [this](int descriptor, std::size_t&) {
    truncate(descriptor);
    return 0;
  };
  spring_everywhere(Call::read, cut, "shrank");
  EXPECT_GT(errors, 0);
}

TEST_P(Faults, OfCancellingLeaveAWholeFile) {
  const auto cancel = [this](int, std::size_t&) { return stop.request_stop() ? 0 : EIO; };
  for (const Call call : {Call::read, Call::write}) spring_everywhere(call, cancel, "cancelled");
  EXPECT_GT(errors, 0);
}

}  // namespace
}  // namespace bitsieve::test
