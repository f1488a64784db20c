// Every job against std::map, on seeded random inputs, under budgets so small that a few thousand keys go
// through every path: folding, planes, spilling and merging in several passes.
#include <fmt/format.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/pipeline/job.hpp"
#include "tests/support/back_ends.hpp"

namespace bitsieve::test {
namespace {

using std::uint64_t;
__extension__ using Key = __int128;
using Keys = std::vector<Key>;

struct Case {
  Command command = Command::unite;
  std::vector<Keys> inputs;
  Times times;
  Options options;
};

std::string spell(Key key, const Options& options) {
  if (options.type == KeyType::integer) return fmt::format("{}", key);
  return fmt::format("{}.{}.{}.{}", key >> 24, (key >> 16) & 255, (key >> 8) & 255, key & 255);
}

/// A key's line with its weight, given its rows in each input; an empty line if it is no result.
std::pair<uint64_t, std::string> judge(const Case& job, const std::string& key, const Words& rows) {
  const auto holders = rows.size() - static_cast<std::size_t>(std::ranges::count(rows, 0));
  const uint64_t weight =
      job.options.per_file ? holders : std::accumulate(rows.begin(), rows.end(), uint64_t{0});
  const auto only_if = [&](bool wanted) { return std::pair(weight, wanted ? key + '\n' : ""); };
  switch (job.command) {
    case Command::intersect: return only_if(holders == rows.size());
    case Command::diff: return only_if(holders == 1 && rows[0] > 0);
    case Command::occurs: return only_if(job.times.least <= weight && weight <= job.times.most);
    case Command::count: return {weight, fmt::format("{}\t{}\n", weight, key)};
    case Command::compare:
      return {weight, fmt::format("{}\t{}\n", holders == 2 ? '=' : "<>"[rows[0] > 0 ? 0 : 1], key)};
    case Command::unite: break;
  }
  return only_if(true);
}

std::string model_answer(const Case& job) {
  std::map<Key, Words> rows;
  for (std::size_t input = 0; input < job.inputs.size(); ++input) {
    for (const Key key : job.inputs[input]) ++rows.try_emplace(key, job.inputs.size()).first->second[input];
  }
  std::vector<std::pair<uint64_t, std::string>> lines;
  lines.reserve(rows.size());
  for (const auto& [key, counts] : rows) lines.push_back(judge(job, spell(key, job.options), counts));
  if (job.options.top) {
    std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.first; });
    lines.resize(std::min(lines.size(), *job.options.top));
  }
  std::string text;
  for (const auto& line : lines) text += line.second;
  if (!job.options.count_only) return text;
  const auto number = [&](char mark) { return std::ranges::count(text, mark); };
  if (job.command != Command::compare) return fmt::format("{}\n", number('\n'));
  return fmt::format("<\t{}\n>\t{}\n=\t{}\n", number('<'), number('>'), number('='));
}

class Jobs : public OnEachBackEnd {
 protected:
  /// A few clusters, each of its own place, width and stride.
  Keys random_pool(std::size_t size, KeyType type) {
    Keys pool;
    for (uint64_t clusters = 1 + below(3); clusters > 0; --clusters) {
      const Key lowest = -(Key{1} << 63);
      const Key base = std::array<Key, 6>{0,      -3000,   Key{UINT32_MAX} - 3000, Key{UINT64_MAX} - 3000,
                                          lowest, random()}[below(6)];
      const uint64_t width = std::array<uint64_t, 4>{1 + below(200), size, size * 20,
                                                     1 + (random() >> below(64) >> 1)}[below(4)];
      const uint64_t stride = below(4) == 0 ? below(48) : 0;
      for (uint64_t i = 1 + below(size); i > 0; --i) {
        const Key key = std::min<Key>(base + (Key{below(width)} << stride), UINT64_MAX);
        pool.push_back(type == KeyType::ipv4 ? key & UINT32_MAX : key);
      }
    }
    return pool;
  }

  Keys random_input(const Keys& pool, std::size_t rows) {
    Keys keys(below(30) == 0 ? 0 : rows - below(rows / 2));
    const uint64_t skew = below(4);
    for (Key& key : keys) {
      const uint64_t rank = below(pool.size());
      key = pool[std::array<uint64_t, 4>{rank, rank, rank >> below(12), rank * below(2)}[skew]];
    }
    if (below(5) == 0) std::ranges::sort(keys);
    return keys;
  }

  Case random_case(std::size_t rows) {
    Case job;
    job.command = static_cast<Command>(below(6));
    job.options.type = below(6) == 0 ? KeyType::ipv4 : KeyType::integer;
    job.options.count_only = below(8) == 0;
    job.options.per_file = (job.command == Command::occurs || job.command == Command::count) && below(2) == 0;
    if (job.command == Command::count && below(2) == 0)
      job.options.top = below(2) == 0 ? Options::top_all : 1 + below(rows >> below(8));
    if (job.command == Command::occurs) {
      job.times.least = 1 + below(4);
      job.times.most = below(3) == 0 ? Times::unbounded : job.times.least + below(2);
    }
    const bool needs_two = job.command == Command::intersect || job.command == Command::diff;
    const std::size_t inputs =
        job.command == Command::compare ? 2 : (needs_two ? 2 : 1) + below(below(4) == 0 ? 12 : 3);
    const Keys pool = random_pool(rows >> below(4), job.options.type.value_or(KeyType::integer));
    while (job.inputs.size() < inputs) job.inputs.push_back(random_input(pool, rows));
    return job;
  }

  Budget tiny_budget() {
    const auto power = [&](uint64_t least, uint64_t most) {
      return uint64_t{1} << (least + below(most - least + 1));
    };
    return {.threads = static_cast<unsigned>(1 + below(4)),
            .block_bytes = 200 + below(3000),
            .batch_keys = power(7, 12),
            .bucket_bits = static_cast<unsigned>(2 + below(3)),
            .page_bytes = power(8, 12),
            .store_bytes = power(10, 18),
            .min_fold_bytes = power(10, 15),
            .fan_in = 2 + below(5),
            .groups_a_tier = 2 + below(8),
            .leaf_keys = power(5, 8),
            .max_leaf_keys = power(8, 11),
            .plane_bits = power(8, 10),
            .max_plane_bits = power(10, 16),
            .narrow_span = power(6, 8),
            .text_bytes = power(6, 19),
            .ranking_bytes = power(11, 20)};
  }

  /// Returns the bytes spilled.
  static uint64_t check(const Case& job, const Budget& budget) {
    std::vector<std::string> texts(job.inputs.size());
    std::vector<Input> inputs;
    for (const Keys& keys : job.inputs) {
      std::string& text = texts[inputs.size()];
      for (const Key key : keys) text += spell(key, job.options) + '\n';
      inputs.push_back(Input::memory(text));
    }
    std::string answer;
    const Stats stats =
        run_job({job.command, inputs, Output::string(answer), job.options, job.times}, budget);
    const std::string expected = model_answer(job);
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(answer, expected).in1 - answer.begin());
    EXPECT_EQ(answer.substr(same, 60), expected.substr(same, 60))
        << "from byte " << same << " of command " << static_cast<int>(job.command);
    for (std::size_t i = 0; i < inputs.size(); ++i) EXPECT_EQ(stats.inputs[i].rows, job.inputs[i].size());
    return stats.bytes_spilled;
  }

 private:
  tbb::global_control even_on_two_cores_{tbb::global_control::max_allowed_parallelism, 4};
};
ON_EACH_BACK_END(Jobs);

TEST_P(Jobs, AgreeWithAMapUnderTinyBudgets) {
  constexpr int rounds = 600;
  int spilled = 0;
  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const Case job = random_case(300 + below(6000));
    spilled += check(job, tiny_budget()) > 0 ? 1 : 0;
  }
  EXPECT_GT(spilled, rounds / 5);
  EXPECT_LT(spilled, rounds * 4 / 5);
}

TEST_P(Jobs, AgreeWithAMapUnderRealBudgets) {
  for (int round = 0; round < 20 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const Case job = random_case(200'000);
    Budget budget = share_out(Options::min_memory << below(6), 2, true);
    if (round % 2 == 0) budget.store_bytes = std::size_t{1} << 20;
    check(job, budget);
  }
}

}  // namespace
}  // namespace bitsieve::test
