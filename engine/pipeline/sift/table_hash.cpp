#include "engine/pipeline/sift/table_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

#include "engine/structures/key_hashing.hpp"
#include "engine/support/active_kernels.hpp"
#include "engine/support/short_texts.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve {

void hash_for_table(const kernels::Spans& keys, const std::uint32_t* rests, std::uint64_t seed,
                    std::uint64_t* hashes) {
  static_assert(text_slack >= kernels::head_bytes);
  const auto [text, begins, ends, count] = keys;
  std::array<std::uint64_t, kernels::head_bytes / 8> secrets;
  for (std::size_t i = 0; i < secrets.size(); ++i) secrets[i] = kernels::mixed(seed + (i * golden_step));
  const std::size_t longest = active_kernels().heads.sum({text, rests, ends, count}, secrets.data(), hashes);
  for (std::size_t i = 0; longest > kernels::head_bytes && i < count; ++i) {
    const std::size_t size = ends[i] - rests[i];
    if (size > kernels::head_bytes) hashes[i] = XXH3_64bits_withSeed(text + rests[i], size, seed);
  }
  for (std::size_t i = 0; i < count; ++i) hashes[i] += std::uint64_t{rests[i] - begins[i]} << 32;
  active_kernels().filters.mix(hashes, count, seed, hashes);
}

}  // namespace bitsieve
