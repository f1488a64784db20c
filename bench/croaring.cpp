// Combines stored sets as a careful user of CRoaring would, and makes the sets that are raced.
#include <roaring/roaring.h>

#include <fstream>
#include <iostream>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/mixing.hpp"

namespace {

using Set = std::unique_ptr<roaring_bitmap_t, decltype(&roaring_bitmap_free)>;

Set own(roaring_bitmap_t* set) { return {set, roaring_bitmap_free}; }

Set load(const char* path, std::vector<char>& buffer) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  buffer.resize(static_cast<std::size_t>(file.tellg()));
  file.seekg(0).read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  Set set = own(roaring_bitmap_portable_deserialize_safe(buffer.data(), buffer.size()));
  const char* reason = nullptr;
  if (!set || !roaring_bitmap_internal_validate(set.get(), &reason))
    throw std::runtime_error(std::string(path) + " is damaged");
  return set;
}

Set combine(std::string_view method, std::span<char*> paths) {
  std::vector<char> buffer;
  Set result = load(paths.front(), buffer);
  for (const char* path : paths.subspan(1)) {
    const Set next = load(path, buffer);
    if (method == "and") {
      roaring_bitmap_and_inplace(result.get(), next.get());
    } else if (method == "or") {
      roaring_bitmap_or_inplace(result.get(), next.get());
    } else {
      roaring_bitmap_lazy_or_inplace(result.get(), next.get(), method == "lazy-bitsets");
    }
  }
  if (method.starts_with("lazy")) roaring_bitmap_repair_after_lazy(result.get());
  return result;
}

/// Values below `limit`, about `gap` apart. A tenth of them are in every set, so that no intersection is
/// empty.
Set make(std::uint64_t limit, std::uint64_t gap, std::uint64_t seed) {
  Set set = own(roaring_bitmap_create());
  for (const auto& [stream, mean] : {std::pair(seed + 1, gap), std::pair(std::uint64_t{0}, 10 * gap)}) {
    roaring_bulk_context_t context{};
    std::uint64_t state = stream << 40;
    const auto step = [&state, most = (2 * mean) - 1] {
      return 1 + bitsieve::kernels::reduced(bitsieve::kernels::mixed(++state), most);
    };
    for (std::uint64_t value = step(); value < limit; value += step())
      roaring_bitmap_add_bulk(set.get(), &context, static_cast<std::uint32_t>(value));
  }
  return set;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span<char*> arguments(argv, static_cast<std::size_t>(argc));
  const bool makes = argc == 5 && std::string_view(argv[1]) == "make";
  if (argc < 3)
    throw std::runtime_error(
        "usage: bitsieve-croaring and|or|lazy|lazy-bitsets FILE... | make LIMIT GAP SEED");
  const Set result = makes ? make(std::stoull(argv[2]), std::stoull(argv[3]), std::stoull(argv[4]))
                           : combine(argv[1], arguments.subspan(2));
  roaring_bitmap_run_optimize(result.get());
  std::vector<char> bytes(roaring_bitmap_portable_size_in_bytes(result.get()));
  roaring_bitmap_portable_serialize(result.get(), bytes.data());
  return std::cout.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
