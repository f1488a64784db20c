// What every writer of a stored set needs.
#pragma once

#include "bitsieve/output.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// Throws BadInput unless the format can hold the key.
void require_storable(std::uint64_t value, bool negative, SetFormat format, std::string_view output_name);

/// For SetFormat::u32 and u64.
void append_bare(std::span<const std::uint64_t> values, SetFormat format, Bytes& out);

/// So many bytes are worth a write.
inline constexpr std::size_t stored_write_bytes = std::size_t{256} << 10;

}  // namespace bitsieve
