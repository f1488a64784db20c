#pragma once

#include "bitsieve/key_type.hpp"
#include "engine/io/compression.hpp"

namespace bitsieve {

/// The largest value that is a key of this type.
constexpr std::uint64_t largest_key(KeyType type) { return type == KeyType::ipv4 ? UINT32_MAX : UINT64_MAX; }

/// A stored set as a line for each value, for the commands that work on rows. Throws DamagedFile.
std::unique_ptr<ByteSource> open_stored_as_text(const Input& input, KeyType type, char line_end,
                                                const ReadWatch& watch);

}  // namespace bitsieve
