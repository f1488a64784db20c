#pragma once

#include <functional>
#include <memory>

#include "engine/io/byte_source.hpp"

namespace bitsieve {

/// Opens an input as UTF-8 or plain bytes, past any BOM. Throws BadInput if it is of a known binary format.
/// If `raw`, its first bytes get no special treatment. Calls `waiting` now and then while a pipe is idle.
std::unique_ptr<ByteSource> open_text(const Input& input, bool raw, const std::function<void()>& waiting);

inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

}  // namespace bitsieve
