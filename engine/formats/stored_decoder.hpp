#pragma once

#include "engine/formats/stored_reader.hpp"
#include "engine/formats/value_sink.hpp"

namespace bitsieve {

/// Checks what a piece holds, and hands it on in the file's order. Throws StreamFault, and BadInput for a
/// value above `largest`.
void decode_piece(const StoredPiece& piece, const Input& input, SetFormat format, std::uint64_t largest,
                  ValueSink& sink);

}  // namespace bitsieve
