// A back end gone wrong: it leaves an inline function of the standard library for the linker to share.
#include <algorithm>

namespace bitsieve::kernels {

using Smaller = const int& (*)(const int&, const int&);

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern const Smaller planted_kernels = &std::min<int>;

}  // namespace bitsieve::kernels
