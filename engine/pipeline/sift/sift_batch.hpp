#pragma once

#include <span>
#include <vector>

#include "engine/pipeline/findings.hpp"
#include "engine/pipeline/sift/sift_rule.hpp"
#include "engine/pipeline/sift/stem.hpp"

namespace bitsieve {

/// Consecutive rows of one input, on their way through the sifter.
struct SiftBatch {
  /// A loop that holds these need not read the batch again after each store of text.
  struct Keys {
    StemmedKey operator[](std::size_t i) const {
      return {.shared = rests[i] - begins[i], .rest = {text + rests[i], ends[i] - rests[i]}};
    }

    const char* text;
    const std::uint32_t* begins;
    const std::uint32_t* rests;
    const std::uint32_t* ends;
  };

  [[nodiscard]] std::size_t size() const { return hashes.size(); }
  [[nodiscard]] std::string_view key(std::size_t i) const {
    return {key_text + key_begins[i], key_ends[i] - key_begins[i]};
  }
  [[nodiscard]] Keys keys() const {
    return {
        .text = key_text, .begins = key_begins.data(), .rests = rest_begins.data(), .ends = key_ends.data()};
  }
  [[nodiscard]] std::string_view row(std::size_t i) const {
    return {row_text + row_begins[i], row_ends[i] - row_begins[i]};
  }
  [[nodiscard]] std::uint64_t weight(std::size_t i) const { return weights.empty() ? 1 : weights[i]; }
  /// After the shards come the rows of the plane, and then those without a key.
  [[nodiscard]] std::span<const std::uint32_t> rows_of(std::size_t shard) const {
    return by_shard.span().subspan(shard_starts[shard], shard_starts[shard + 1] - shard_starts[shard]);
  }

  void clear(std::size_t usual_bytes) {
    key_begins.clear();
    key_ends.clear();
    row_begins.clear();
    row_ends.clear();
    weights.clear();
    hashes.clear();
    rest_begins.clear();
    fates.clear();
    new_keys = new_bytes = 0;
    own_keys.clear(usual_bytes);
    notes.clear(usual_bytes);
    findings.clear(usual_bytes);
  }

  // From whoever feeds the sifter. Slack follows both texts, and they are the same if keys lie within rows.
  std::size_t input = 0;
  const char* key_text = nullptr;
  Growing<std::uint32_t> key_begins;
  Growing<std::uint32_t> key_ends;
  /// Only if rows are to be printed.
  const char* row_text = nullptr;
  Growing<std::uint32_t> row_begins;
  Growing<std::uint32_t> row_ends;
  /// Fate::absent, or Fate::keyless.
  Growing<Fate> fates;
  /// Only if the rule has weighted rows.
  Growing<std::uint64_t> weights;
  /// For keys that stand nowhere else.
  Bytes own_keys;

  // From the sifter.
  Growing<std::uint64_t> hashes;
  Growing<std::uint32_t> rest_begins;
  Growing<std::uint16_t> shard_of;
  /// Once the tables are done with it, the list of the rows that give results.
  Growing<std::uint32_t> by_shard;
  std::vector<std::uint32_t> shard_starts;
  std::uint64_t shard_rows = 0;
  std::uint64_t key_bytes = 0;
  std::uint64_t first_index = 0;
  /// The tables are full, and keys that they lack go to disk.
  bool overflows = false;
  /// What it added to the tables.
  std::uint64_t new_keys = 0;
  std::uint64_t new_bytes = 0;
  Bytes notes;
  Findings findings;
};

}  // namespace bitsieve
