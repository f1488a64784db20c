#pragma once

#include "bitsieve/key_type.hpp"
#include "engine/io/compression.hpp"

namespace bitsieve {

/// A stored set as a line for each value, for the commands that work on rows. Throws DamagedFile.
std::unique_ptr<ByteSource> open_stored_as_text(const Input& input, KeyType type, char line_end,
                                                const ReadWatch& watch);

}  // namespace bitsieve
