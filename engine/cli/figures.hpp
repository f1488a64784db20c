// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bitsieve::cli {

struct ByteUnit {
  std::string_view name;
  double bytes;
};

/// The largest of which there is at least one.
ByteUnit unit_for(std::uint64_t bytes);
/// "512 bytes", "1.25 KiB", "804 MiB".
std::string in_units(std::uint64_t bytes);
/// "1 row", "1,234 rows".
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace bitsieve::cli
