#pragma once

#include <memory>

#include "engine/formats/line_dialect.hpp"
#include "engine/io/compression.hpp"

namespace bitsieve {

struct TextSource {
  std::unique_ptr<ByteSource> bytes;
  bool had_utf8_bom = false;
  /// Neither decompressed nor decoded.
  bool is_verbatim = false;
};

/// Opens an input as UTF-8 or plain bytes, decompressed and past any BOM, which --raw leaves alone. Throws
/// BadInput if it is of a known binary format, or StreamFault.
TextSource open_text(const Input& input, const LineDialect& lines, const ReadWatch& watch);

}  // namespace bitsieve
