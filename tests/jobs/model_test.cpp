// The key commands on numbers against std::map, on seeded random inputs, under budgets that force folding,
// planes, spilling and merging in several passes.
#include <map>

#include "tests/support/job_model.hpp"

namespace bitsieve::test {
namespace {

using std::uint64_t;
__extension__ using Key = __int128;
using Keys = std::vector<Key>;

struct Case {
  Question question;
  std::vector<Keys> inputs;
};

std::string spell(Key key, const Options& options) {
  if (options.type == KeyType::integer) return fmt::format("{}", key);
  return fmt::format("{}.{}.{}.{}", key >> 24, (key >> 16) & 255, (key >> 8) & 255, key & 255);
}

std::string model_answer(const Case& job) {
  std::map<Key, Words> rows;
  for (std::size_t input = 0; input < job.inputs.size(); ++input) {
    for (const Key key : job.inputs[input]) ++rows.try_emplace(key, job.inputs.size()).first->second[input];
  }
  KeyRows keys;
  for (const auto& [key, counts] : rows) keys.emplace_back(spell(key, job.question.options), counts);
  return answer_of_key_command(job.question, keys);
}

class Jobs : public RandomJobs {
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
    Keys keys;
    for (const uint64_t rank : random_ranks(pool.size(), rows)) keys.push_back(pool[rank]);
    if (below(5) == 0) std::ranges::sort(keys);
    return keys;
  }

  Case random_case(std::size_t rows) {
    Case job{.question = random_question(static_cast<Command>(below(6)), rows), .inputs = {}};
    const KeyType type = below(6) == 0 ? KeyType::ipv4 : KeyType::integer;
    job.question.options.type = type;
    const Keys pool = random_pool(rows >> below(4), type);
    while (job.inputs.size() < job.question.inputs) job.inputs.push_back(random_input(pool, rows));
    return job;
  }

  /// Returns the bytes spilled.
  static uint64_t check(const Case& job, const Budget& budget) {
    const Question& question = job.question;
    std::vector<std::string> texts(job.inputs.size());
    std::vector<Input> inputs;
    for (const Keys& keys : job.inputs) {
      std::string& text = texts[inputs.size()];
      for (const Key key : keys) text += spell(key, question.options) + '\n';
      inputs.push_back(Input::memory(text));
    }
    std::string answer;
    const Stats stats =
        run_job({question.command, inputs, Output::string(answer), question.options, question.times}, budget);
    SCOPED_TRACE(static_cast<int>(question.command));
    expect_same_text(answer, model_answer(job));
    for (std::size_t i = 0; i < inputs.size(); ++i) EXPECT_EQ(stats.inputs[i].rows, job.inputs[i].size());
    return stats.bytes_spilled;
  }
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
