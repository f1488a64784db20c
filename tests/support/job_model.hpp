// What the tests that hold jobs against plain code have in common.
#pragma once

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <numeric>

#include "engine/pipeline/job.hpp"
#include "tests/support/back_ends.hpp"

namespace bitsieve::test {

struct Question {
  Command command = Command::unite;
  Times times;
  Options options;
  std::size_t inputs = 1;
};

/// Each key as it is printed, with its rows in each input, in the usual order.
using KeyRows = std::vector<std::pair<std::string, Words>>;

/// A key's line with its weight; an empty line if it is no result.
inline std::pair<std::uint64_t, std::string> judge(const Question& job, const std::string& key,
                                                   const Words& rows) {
  const auto holders = rows.size() - static_cast<std::size_t>(std::ranges::count(rows, 0));
  const std::uint64_t weight =
      job.options.per_file ? holders : std::accumulate(rows.begin(), rows.end(), std::uint64_t{0});
  const auto only_if = [&](bool wanted) { return std::pair(weight, wanted ? key + '\n' : ""); };
  switch (job.command) {
    case Command::intersect: return only_if(holders == rows.size());
    case Command::diff: return only_if(holders == 1 && rows[0] > 0);
    case Command::occurs: return only_if(job.times.least <= weight && weight <= job.times.most);
    case Command::count: return {weight, fmt::format("{}\t{}\n", weight, key)};
    case Command::compare:
      return {weight, fmt::format("{}\t{}\n", holders == 2 ? '=' : "<>"[rows[0] > 0 ? 0 : 1], key)};
    default: return only_if(true);
  }
}

inline std::string answer_of_key_command(const Question& job, const KeyRows& keys) {
  std::vector<std::pair<std::uint64_t, std::string>> lines;
  for (const auto& [key, rows] : keys) {
    if (auto line = judge(job, key, rows); !line.second.empty()) lines.push_back(std::move(line));
  }
  if (job.options.top) {
    std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.first; });
    lines.resize(std::min(lines.size(), *job.options.top));
  }
  std::string text;
  for (const auto& line : lines) text += line.second;
  if (!job.options.count_only) return text;
  if (job.command != Command::compare) return fmt::format("{}\n", lines.size());
  const auto number = [&](char mark) {
    return std::ranges::count(lines, mark, [](const auto& line) { return line.second[0]; });
  };
  return fmt::format("<\t{}\n>\t{}\n=\t{}\n", number('<'), number('>'), number('='));
}

inline void expect_same_text(const std::string& answer, const std::string& expected) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(answer, expected).in1 - answer.begin());
  EXPECT_EQ(answer.substr(same, 60), expected.substr(same, 60)) << "from byte " << same;
}

class RandomJobs : public OnEachBackEnd {
 protected:
  Question random_question(Command command, std::size_t rows) {
    Question job{.command = command, .times = {}, .options = {}};
    job.options.count_only = below(8) == 0;
    job.options.per_file = (command == Command::occurs || command == Command::count) && below(2) == 0;
    if (command == Command::count && below(2) == 0)
      job.options.top = below(2) == 0 ? Options::top_all : 1 + below(rows >> below(8));
    if (command == Command::occurs) {
      job.times.least = 1 + below(4);
      job.times.most = below(3) == 0 ? Times::unbounded : job.times.least + below(2);
    }
    const bool needs_two =
        command == Command::intersect || command == Command::diff || command >= Command::keep;
    job.inputs = command == Command::compare ? 2 : (needs_two ? 2 : 1) + below(below(4) == 0 ? 12 : 3);
    return job;
  }

  /// Places in a pool, for an input of up to so many rows: even, skewed, or half of them one key.
  Words random_ranks(std::size_t pool, std::size_t rows) {
    Words ranks(below(30) == 0 ? 0 : rows - below(rows / 2));
    const std::uint64_t skew = below(4);
    for (std::uint64_t& rank : ranks) {
      rank = below(pool);
      rank = std::array<std::uint64_t, 4>{rank, rank, rank >> below(12), rank * below(2)}[skew];
    }
    return ranks;
  }

  /// So small that a few thousand keys go through every path.
  Budget tiny_budget() {
    const auto power = [&](std::uint64_t least, std::uint64_t most) {
      return std::uint64_t{1} << (least + below(most - least + 1));
    };
    const std::size_t shards = power(0, 2);
    return {.threads = static_cast<unsigned>(1 + below(4)),
            .block_bytes = 200 + below(3000),
            .blocks_a_thread = 1 + below(4),
            .batch_keys = power(7, 12),
            .bucket_bits = static_cast<unsigned>(2 + below(3)),
            .page_bytes = power(8, 12),
            .store_bytes = power(10, 18),
            .min_fold_bytes = power(10, 15),
            .fan_in = 2 + below(5),
            .groups_a_tier = 2 + below(8),
            .running_set_bytes = power(10, 22),
            .file_cache_bytes = power(10, 22),
            .leaf_keys = power(5, 8),
            .max_leaf_keys = power(8, 11),
            .plane_bits = power(8, 10),
            .max_plane_bits = power(10, 16),
            .narrow_span = power(6, 8),
            .spare_leaf_slots = 1 + below(6),
            .shards = shards,
            .partitions = shards * power(1, 2),
            .hash_bits = below(2) == 0 ? 8U : 64U,
            .text_bytes = power(6, 19),
            .ranking_bytes = power(11, 20)};
  }

 private:
  tbb::global_control even_on_two_cores_{tbb::global_control::max_allowed_parallelism, 4};
};

}  // namespace bitsieve::test
