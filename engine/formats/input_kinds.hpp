// What a job's arguments say of its inputs and keys, before anything is read.
#pragma once

#include <algorithm>
#include <vector>

#include "bitsieve/jobs.hpp"

namespace bitsieve {

constexpr bool is_roaring(SetFormat format) {
  return format == SetFormat::roaring || format == SetFormat::roaring64;
}
/// Whether it holds only values below 2^32.
constexpr bool is_narrow(SetFormat format) {
  return format == SetFormat::roaring || format == SetFormat::u32;
}

inline bool is_stored(const Input& input) { return input.format != SetFormat::text; }

/// Whether an input has rows of cells.
inline bool is_table(const Input& input, const Options& options) {
  return !input.fields.empty() || (input.csv && !is_stored(input) && !options.raw && !options.record_end);
}

inline std::size_t most_fields(const std::vector<Input>& inputs) {
  std::size_t most = 0;
  for (const Input& input : inputs) most = std::max(most, input.fields.size());
  return most;
}

/// The one that the options name, or else the default.
inline KeyType key_type_for(const Options& options, const std::vector<Input>& inputs, const Output& output) {
  const bool any_stored = output.format != SetFormat::text || std::ranges::any_of(inputs, is_stored);
  return options.type.value_or(any_stored ? KeyType::integer : KeyType::text);
}

inline TextMatching matching_of(const Options& options) {
  return {.trim = options.trim, .ignore_case = options.ignore_case};
}

/// The largest value that is a key of this type.
constexpr std::uint64_t largest_key(KeyType type) { return type == KeyType::ipv4 ? UINT32_MAX : UINT64_MAX; }

}  // namespace bitsieve
