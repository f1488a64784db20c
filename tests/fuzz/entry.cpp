// libFuzzer's entry, for the target that BITSIEVE_FUZZ names.
#include <algorithm>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace bitsieve::fuzz;
  static const auto* const target = [] {
    const char* const name = std::getenv("BITSIEVE_FUZZ");
    return std::ranges::find(targets, name == nullptr ? "" : name, &Target::name);
  }();
  if (target == targets.end()) throw std::invalid_argument("BITSIEVE_FUZZ names no target");
  target->run({bytes, size});
  return 0;
}
