#pragma once

#include <memory>
#include <string>

#include "engine/io/byte_source.hpp"

namespace bitsieve {

/// Throws BadArgument if iconv does not know the encoding.
void require_known_encoding(const std::string& encoding);

/// The source converted to UTF-8. What precedes an invalid sequence is delivered before its StreamFault.
std::unique_ptr<ByteSource> decode(std::unique_ptr<ByteSource> source, const std::string& encoding);

}  // namespace bitsieve
