#include "engine/cli/figures.hpp"

#include <fmt/format.h>

namespace bitsieve::cli {

ByteUnit unit_for(std::uint64_t bytes) {
  ByteUnit unit{.name = "bytes", .bytes = 1};
  for (const std::string_view larger : {"KiB", "MiB", "GiB", "TiB", "PiB"}) {
    if (static_cast<double>(bytes) >= 1024 * unit.bytes) unit = {.name = larger, .bytes = 1024 * unit.bytes};
  }
  return unit;
}

std::string in_units(std::uint64_t bytes) {
  const ByteUnit unit = unit_for(bytes);
  const double amount = static_cast<double>(bytes) / unit.bytes;
  return fmt::format("{:.{}g} {}", amount, amount < 999.5 ? 3 : 4, unit.name);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(number), noun, number == 1 ? "" : "s");
}

}  // namespace bitsieve::cli
