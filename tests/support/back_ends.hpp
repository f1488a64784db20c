#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "bitsieve/runtime.hpp"
#include "kernels/dispatch.hpp"

namespace bitsieve::test {

using Words = std::vector<std::uint64_t>;

/// Runs a test once for each back end that this processor has, with that one active.
class OnEachBackEnd : public testing::TestWithParam<const kernels::Kernels*> {
 protected:
  void SetUp() override { use_isa(kernels().name); }
  void TearDown() override { use_isa(available_isas().back()); }

  static const kernels::Kernels& kernels() { return *GetParam(); }

  std::uint64_t random() { return engine_(); }
  std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }

  /// Words that are empty, full, sparse or random, in stretches.
  Words random_words(std::size_t count) {
    Words words(count);
    std::uint64_t kind = 0;
    for (std::uint64_t& word : words) {
      if (below(6) == 0) kind = below(4);
      word =
          std::array<std::uint64_t, 4>{0, ~std::uint64_t{0}, std::uint64_t{1} << below(64), random()}[kind];
    }
    return words;
  }

  /// Every short length, so every way to fill a register, and a few long ones.
  static std::vector<std::size_t> lengths() {
    std::vector<std::size_t> all{255, 256, 257, 1000, 4099};
    for (std::size_t n = 0; n <= 70; ++n) all.push_back(n);
    return all;
  }

 private:
  // The same in every run, unless --gtest_random_seed=N asks for other cases.
  std::mt19937_64 engine_{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};
};

#define ON_EACH_BACK_END(Suite)                                                                      \
  INSTANTIATE_TEST_SUITE_P(                                                                          \
      On, Suite,                                                                                     \
      testing::ValuesIn(kernels::runnable_back_ends().begin(), kernels::runnable_back_ends().end()), \
      [](const auto& test) { return test.param->name; })

}  // namespace bitsieve::test
