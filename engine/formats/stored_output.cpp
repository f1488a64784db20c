#include "engine/formats/stored_output.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"
#include "engine/formats/input_kinds.hpp"

namespace bitsieve {

void require_storable(std::uint64_t value, bool negative, SetFormat format, std::string_view output_name) {
  if (negative) {
    throw BadInput(
        fmt::format("{}: the result has the key {}, and no stored set holds a negative one; write it as text",
                    printable(output_name), static_cast<std::int64_t>(value)));
  }
  if (value > UINT32_MAX && is_narrow(format)) {
    throw BadInput(fmt::format("{}: the result has the key {}, and {} holds only those below 2^32; use {}",
                               printable(output_name), value, name_of(format),
                               is_roaring(format) ? "roaring64" : "u64"));
  }
}

void append_bare(std::span<const std::uint64_t> values, SetFormat format, Bytes& out) {
  if (format == SetFormat::u64) {
    out.append(contents_of(values));
    return;
  }
  char* const end = out.room(4 * values.size());
  for (std::size_t i = 0; i < values.size(); ++i) store(end + (4 * i), static_cast<std::uint32_t>(values[i]));
  out.grow_to(end + (4 * values.size()));
}

}  // namespace bitsieve
