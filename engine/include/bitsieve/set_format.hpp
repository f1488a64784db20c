/// The ways in which a file can hold keys. Safe to call from any thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace bitsieve {

enum class SetFormat : std::uint8_t {
  text,       ///< Lines, or a table.
  roaring,    ///< Roaring's portable format, for values below 2^32.
  roaring64,  ///< Its extension to 64 bits.
  u32,        ///< Bare little-endian values, in any order and with repeats.
  u64,
};

/// "text", "roaring", "roaring64", "u32" or "u64".
[[nodiscard]] std::string_view name_of(SetFormat format) noexcept;

/// The one whose name is the file's extension, before any .gz, .zst, .xz or .bz2; else text. A symbolic
/// link has its target's, if that has one.
[[nodiscard]] SetFormat format_of(const std::filesystem::path& path);

}  // namespace bitsieve
