// The hashes that filters take of keys. They are part of the file format, and can never change.
#pragma once

#include <cstdint>

#include "engine/structures/filter_internals.hpp"
#include "engine/support/active_kernels.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve {

/// 2^64 divided by the golden ratio.
inline constexpr std::uint64_t golden_step = 0x9E3779B97F4A7C15;

/// Moves a negative key, in two's complement, away from the large natural key that has the same bits.
constexpr std::uint64_t integer_bits(std::uint64_t value, bool negative) {
  return value + (negative ? golden_step : 0);
}

/// How a filter takes a key to its hash.
struct Hashing {
  KeyType type = KeyType::text;
  TextMatching matching{};
  /// XXH64 of the key's bytes as they stand.
  bool parquet = false;
  /// Those that the filter records. Trimming keeps the TABs between them.
  std::size_t fields = 1;
};

inline Hashing hashing_of(const Filter& filter) {
  return {.type = filter.key_type(),
          .matching = filter.matching(),
          .parquet = filter.shape().kind == FilterKind::parquet,
          .fields = FilterInternals::fields(filter)};
}

std::uint64_t parquet_hash(std::string_view bytes);
/// Of a key that has been trimmed and folded already.
std::uint64_t hash_text(std::string_view key, const Hashing& hashing);

/// For keys [from, from + count). Numbers are left unmixed, which a kernel can do while it waits for blocks.
/// The hashes of all other keys are put in `room`.
kernels::Probes first_probes(const detail::Keys& keys, const Hashing& hashing, std::size_t from,
                             std::size_t count, std::uint64_t* room);
/// `room` may hold the values.
inline const std::uint64_t* hashes_of(const kernels::Probes& probes, std::uint64_t* room) {
  if (probes.offset == 0) return probes.values;
  if (probes.count == 1) {
    *room = kernels::mixed(*probes.values + probes.offset);
  } else {
    active_kernels().filters.mix(probes.values, probes.count, probes.offset, room);
  }
  return room;
}

void hash_texts(const kernels::Spans& texts, std::uint64_t* hashes);
inline void hash_keys(const detail::Keys& keys, const Hashing& hashing, std::size_t from, std::size_t count,
                      std::uint64_t* hashes) {
  hashes_of(first_probes(keys, hashing, from, count, hashes), hashes);
}

}  // namespace bitsieve
