#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>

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

}  // namespace bitsieve::bench
