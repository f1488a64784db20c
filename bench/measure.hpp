#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>

#include "bench/workloads.hpp"

namespace bitsieve::bench {

/// Times `body`, which handles `keys` keys a call.
template <class Body>
void per_key(benchmark::State& state, std::size_t keys, Body body) {
  while (state.KeepRunning()) {
    body();
    benchmark::ClobberMemory();
  }
  state.counters["per_key"] =
      benchmark::Counter(static_cast<double>(keys),
                         static_cast<benchmark::Counter::Flags>(
                             benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert));
}

/// Times `body`, which reads `bytes` bytes a call and returns a value.
template <class Body>
void per_byte(benchmark::State& state, std::size_t bytes, Body body) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(body());
  state.counters["bytes"] =
      benchmark::Counter(static_cast<double>(bytes), benchmark::Counter::kIsIterationInvariantRate);
}

/// Times one of insert(keys) and look_up(keys, hits) on a filter at its capacity, half of whose lookups
/// succeed. Also reports the filter's measured rate, so that filters are compared like for like.
template <class Insert, class LookUp>
void time_bloom(benchmark::State& state, const BloomLoad& load, bool& filled, bool inserting, Insert insert,
                LookUp look_up) {
  for (std::uint64_t first = 0; !filled && first < load.keys; first += load.batch)
    insert(bloom_keys(first, load.batch, 8));
  filled = true;
  std::vector<std::uint8_t> hits(load.batch);
  look_up(bloom_keys(0, load.batch, 0), hits);
  state.counters["rate"] = static_cast<double>(std::ranges::count(hits, 1)) / static_cast<double>(load.batch);
  const std::vector<std::uint64_t> keys = bloom_keys(0, load.batch, inserting ? 8 : 4);
  per_key(state, load.batch, [&] { inserting ? insert(keys) : look_up(keys, hits); });
}

}  // namespace bitsieve::bench
