// A cluster's steps, run one after another, against the same job on one machine.
#include "bitsieve/exchange.hpp"

#include <map>

#include "bitsieve/bitsieve.hpp"
#include "engine/formats/input_kinds.hpp"
#include "engine/pipeline/exchange/blocks.hpp"
#include "kernels/mixing.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/job_model.hpp"

namespace bitsieve::test {
namespace {

using exchange::Whole;
using namespace std::string_literals;

std::multiset<std::string> lines_of(const std::string& text) {
  std::multiset<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

class Exchange : public RandomJobs {
 protected:
  /// The blocks of each partition.
  std::vector<std::string> map_all(const Whole& whole, std::uint32_t partitions) {
    std::vector<std::string> shuffled(partitions);
    exchange::Share share;
    for (const exchange::InputSurvey& survey : exchange::survey(whole).inputs) {
      share.stamp = survey.stamp;
      for (share.begin = 0; share.begin <= survey.bytes; share.begin = share.end, ++share.number) {
        share.end = survey.divisible ? share.begin + 1 + below(1 + (survey.bytes >> below(4))) : UINT64_MAX;
        std::string blocks;
        exchange::map(whole, share, partitions, Output::string(blocks));
        for (std::size_t at = 0; at < blocks.size();) {
          exchange::BlockHeader header{};
          std::memcpy(&header, &blocks[at], sizeof header);
          shuffled.at(header.partition).append(blocks, at, 8 + header.rest_bytes);
          at += 8 + header.rest_bytes;
        }
      }
      ++share.input;
    }
    return shuffled;
  }

  std::string answer_in_steps(Whole whole) {
    std::vector<Input> parts;
    std::string answer;
    std::uint64_t keys = 0;
    for (const std::string& blocks : map_all(whole, static_cast<std::uint32_t>(1 + below(4)))) {
      const std::string name = fmt::format("part{}", parts.size());
      whole.output = Output::file(folder / name);
      keys += exchange::reduce(whole, Input::memory(blocks + std::string(8, '\0'))).results;
      parts.push_back(Input::file(folder / name));
      answer += folder.read(name);
    }
    if (!exchange::survey(whole).needs_merge) return answer;
    answer.clear();
    whole.output = Output::string(answer);
    exchange::merge(whole, parts, keys);
    return answer;
  }

  /// Lines or TAB rows, with what may precede and surround them.
  Input random_input(const std::string& name, KeyType type, std::size_t rows) {
    const bool is_table = below(3) == 0;
    const std::string end = std::array{"\n", "\r\n", "\r\n", "\r"}[below(4)];
    std::string text =
        std::array{"", "\xEF\xBB\xBF"}[below(2)] + std::array{""s, end, "# one" + end}[below(3)];
    if (is_table) text += "title" + end + "n\tkey" + end;
    for (const std::uint64_t rank : random_ranks(rows, rows)) {
      const std::uint64_t key = kernels::mixed(rank) >> (1 + (rank % 60));
      text += fmt::format("{}{}{}{}", is_table ? "x\t" : "", rank % 3 == 0 ? "-" : "", key, end);
      if (below(50) == 0)
        text +=
            std::array{""s, "# two"s,
                       std::string(type == KeyType::text ? 70'000 : 0, ' ') + "5"}[below(is_table ? 2 : 3)] +
            end;
    }
    folder.write(name, text.substr(0, text.size() - (text.ends_with(end) ? below(2) * end.size() : 0)));
    return is_table ? Input::file(folder / name).keyed_by("key") : Input::file(folder / name);
  }

  TestFolder folder;
};
ON_EACH_BACK_END(Exchange);

TEST_P(Exchange, GivesTheKeysOfOneMachine) {
  for (int round = 0; round < 48 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const std::size_t rows = std::size_t{4} << below(9);
    Question job = random_question(static_cast<Command>(round % 6), 1000);
    const KeyType type = below(2) == 0 ? KeyType::text : KeyType::integer;
    job.options.type = type;
    job.options.count_only = false;
    job.options.comment = "#";
    std::vector<Input> inputs;
    while (inputs.size() < std::min<std::size_t>(job.inputs, 4))
      inputs.push_back(random_input(fmt::format("in{}", inputs.size()), type, rows));
    std::string expected;
    const Output output = Output::string(expected);
    const Job alone{job.command, inputs, output, job.options, job.times};
    run_job(alone, share_out(Options::min_memory, 2, true, plan_for(alone)));
    const std::string answer = answer_in_steps(
        {static_cast<exchange::Question>(job.command), job.times, {}, inputs, {}, job.options});
    if (job.options.top) expect_same_text(answer, expected);
    EXPECT_TRUE(lines_of(answer) == lines_of(expected));
  }
}

TEST_P(Exchange, BuildsTheFilterOfOneMachine) {
  for (const FilterKind kind :
       {FilterKind::blocked, FilterKind::classic, FilterKind::counting, FilterKind::parquet}) {
    const Options options{.type = below(2) == 0 ? KeyType::text : KeyType::integer, .comment = "#"};
    const std::vector inputs{random_input("a", KeyType::integer, 3000),
                             random_input("b", KeyType::integer, 3000)};
    const FilterRecipe recipe{.kind = kind, .size = {.capacity = 4000}};
    std::string expected;
    build_filter(inputs, Output::string(expected), recipe, options);
    expect_same_text(answer_in_steps({exchange::Question::build_filter, {}, recipe, inputs, {}, options}),
                     expected);
  }
}

TEST_P(Exchange, CountsWhatOutgrowsAReducersCap) {
  std::string text;
  for (std::uint64_t row = 0; row < 400'000; ++row) text += fmt::format("{:0400}\n", below(300'000));
  folder.write("a", text);
  const Whole whole{exchange::Question::count,   {}, {},
                    {Input::file(folder / "a")}, {}, {.top = 50'000, .memory = Options::min_memory}};
  std::string expected;
  count(whole.inputs, Output::string(expected), {.top = whole.options.top});
  expect_same_text(answer_in_steps(whole), expected);
}

TEST_P(Exchange, RefusesBlocksThatAreCutShort) {
  folder.write("a", "1\n2\n3\n");
  const Whole whole{exchange::Question::unite,    {}, {}, {Input::file(folder / "a")},
                    Output::file(folder / "out"), {}};
  const std::string blocks = map_all(whole, 1).front() + std::string(8, '\0');
  for (std::size_t size = 0; size < blocks.size(); ++size)
    EXPECT_THROW(exchange::reduce(whole, Input::memory(blocks.substr(0, size))), DamagedFile) << size;
  EXPECT_EQ(folder.names(), std::set<std::string>{"a"});
}

TEST_P(Exchange, RefusesANumberThatIsTooLong) {
  folder.write("a", "1\n");
  std::string answer;
  const Whole whole{exchange::Question::unite, {}, {}, {Input::file(folder / "a")}, Output::string(answer),
                    {.type = KeyType::integer}};
  const auto reduce_number_of = [&](std::size_t units) {
    std::string block(16, '\0');
    block[4] = static_cast<char>(8 + (2 * units));
    for (std::size_t unit = 1; unit < units; ++unit) block.append("\x00\x80", 2);
    block.append("\x01").append(9, '\0');
    exchange::reduce(whole, Input::memory(block));
  };
  reduce_number_of(5);
  EXPECT_EQ(answer, "1152921504606846976\n");
  EXPECT_THROW(reduce_number_of(6), DamagedFile);
}

}  // namespace
}  // namespace bitsieve::test
