/// The steps of a job that a cluster shares out, for bitsieve-spark. Unlike the other headers, this one and
/// the bytes that its steps exchange may change in any release.
///
/// Each step is a job of its own, with the guarantees and exceptions of jobs.hpp. It borrows its arguments,
/// and reads its part of the data once.
#pragma once

#include "bitsieve/filter_jobs.hpp"
#include "bitsieve/jobs.hpp"

namespace bitsieve::exchange {

enum class Question : std::uint8_t { intersect, unite, diff, occurs, count, compare, build_filter };

/// The whole job, which is the same in every step but for the output's name.
struct Whole {
  Question question;
  Times times;
  FilterRecipe recipe;
  std::vector<Input> inputs;
  Output output;
  Options options;
};

struct InputSurvey {
  std::uint64_t bytes = 0;
  /// Changes when the file does.
  std::string stamp{};
  /// Whether it may be cut into shares anywhere.
  bool divisible = false;
};

struct Survey {
  std::vector<InputSurvey> inputs;
  /// Whether reduce() writes parts for merge(), rather than parts of the answer.
  bool needs_merge = false;
  /// The size of a filter, and of each of its parts; else 0.
  std::uint64_t filter_bytes = 0;
};

/// The rows of one input that begin in [begin, end). Shares are numbered in the order of their rows.
struct Share {
  std::uint32_t number = 0;
  std::size_t input = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::string stamp{};
};

inline constexpr std::uint32_t max_shares = 1U << 24;
inline constexpr std::uint32_t max_partitions = 4096;

/// Checks the call and each input's first rows.
Survey survey(const Whole& whole);

/// Writes a share's distinct keys as blocks. A block opens with its partition and the size of its rest, as
/// little-endian numbers of 32 bits.
Stats map(const Whole& whole, const Share& share, std::uint32_t partitions, const Output& blocks);

/// Answers for one partition, from its blocks in the order of their making and then eight zero bytes.
Stats reduce(const Whole& whole, const Input& blocks);

/// `keys` is the sum of the parts' results.
Stats merge(const Whole& whole, const std::vector<Input>& parts, std::uint64_t keys);

}  // namespace bitsieve::exchange
