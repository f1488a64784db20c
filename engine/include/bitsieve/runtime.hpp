/// The library's version, and the instruction set that its kernels use. Safe to call from any thread.
#pragma once

#include <string_view>
#include <vector>

namespace bitsieve {

/// "MAJOR.MINOR.PATCH".
[[nodiscard]] std::string_view version() noexcept;

/// Those of "scalar", "avx2", "avx512" and "neon" that run on this processor, slowest first.
[[nodiscard]] std::vector<std::string_view> available_isas();

/// The one in use: the last given to use_isa(), else the environment's BITSIEVE_ISA, else the fastest.
/// A BITSIEVE_ISA that is not available makes this and every call that needs a kernel throw BadArgument.
[[nodiscard]] std::string_view active_isa();

/// Changes it for the whole process; results are the same on all. Throws BadArgument if it is not available.
void use_isa(std::string_view name);

}  // namespace bitsieve
