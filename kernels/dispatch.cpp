#include "kernels/dispatch.hpp"

#include <array>

namespace bitsieve::kernels {

extern const Kernels scalar_kernels;

#ifdef __x86_64__

extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;

namespace {

// xsimd 8.1's own detection does not ask whether the system saves the wide registers.
bool runs_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
         __builtin_cpu_supports("popcnt");
}

bool runs_avx512() {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2") &&
         __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512ifma") &&
         __builtin_cpu_supports("avx512vpopcntdq");
}

}  // namespace

std::span<const Kernels* const> runnable_back_ends() {
  static constexpr std::array all{&scalar_kernels, &avx2_kernels, &avx512_kernels};
  __builtin_cpu_init();  // A static constructor may call this before the runtime has.
  if (!runs_avx2()) return std::span(all).first(1);
  return std::span(all).first(runs_avx512() ? 3 : 2);
}

#elifdef __aarch64__

extern const Kernels neon_kernels;

std::span<const Kernels* const> runnable_back_ends() {
  static constexpr std::array all{&scalar_kernels, &neon_kernels};
  return all;
}

#else

std::span<const Kernels* const> runnable_back_ends() {
  static constexpr std::array all{&scalar_kernels};
  return all;
}

#endif

}  // namespace bitsieve::kernels
