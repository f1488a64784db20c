#include "engine/formats/text_source.hpp"

#include <fmt/format.h>

#include <array>

#include "bitsieve/error.hpp"
#include "engine/formats/filter_file.hpp"
#include "engine/formats/line_dialect.hpp"
#include "engine/io/decoder.hpp"

namespace bitsieve {
namespace {

using namespace std::string_view_literals;

struct BinaryFormat {
  std::string_view signature;
  std::string_view advice;
};

constexpr std::array binary_formats{
    BinaryFormat{"PK\x03\x04"sv,
                 "is a zip file, perhaps an xlsx workbook; unpack it, or export the keys as text"},
    BinaryFormat{"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"sv,
                 "is an xls workbook or the like; export the keys as text"},
    BinaryFormat{"7z\xBC\xAF\x27\x1C"sv, "is a 7z archive; unpack it"},
    BinaryFormat{"\x04\x22\x4D\x18"sv, "is compressed with lz4; read it as <(lz4 -dc FILE)"},
    BinaryFormat{"PAR1\x15"sv, "is a Parquet file; export the keys as text"},
    BinaryFormat{
        filter_magic,
        "is a Bloom filter, which holds no keys to read; test keys against it with `bitsieve bloom check`"},
};

/// Its mark lies too far in to wait for on a pipe, but tar writes whole blocks.
bool is_tar(std::string_view opening) {
  constexpr std::size_t mark_offset = 257;
  const std::string_view mark = opening.substr(std::min(mark_offset, opening.size()));
  return mark.starts_with("ustar\00000"sv) || mark.starts_with("ustar  \0"sv);
}

void refuse_binary(ByteSource& source, const Input& input, const ReadWatch& watch) {
  for (const auto& [signature, advice] : binary_formats) {
    if (source.opens_with(signature, watch.waiting))
      throw BadInput(fmt::format("{} {}", printable(input.name), advice));
  }
  if (is_tar(source.ahead()))
    throw BadInput(printable(input.name) + " is a tar archive; unpack it, or read it as <(tar -xOf FILE)");
}

/// Without runs, and with runs in up to 256 containers. Not for -z or --raw, where text could begin so.
void refuse_roaring(ByteSource& source, const Input& input, const ReadWatch& watch) {
  if (!source.opens_with(":0\0\0"sv, watch.waiting) && !source.opens_with(";0?\0"sv, watch.waiting)) return;
  throw BadInput(printable(input.name) +
                 " is a Roaring set, by its first bytes; say so with --from roaring, --left-from or "
                 "--right-from, or add --raw if it is text");
}

/// A BOM overrules the named encoding, which may be meant for another input.
std::string encoding_of(ByteSource& source, const std::string& named, const ReadWatch& watch) {
  const auto opens_with = [&](std::string_view mark) { return source.opens_with(mark, watch.waiting); };
  if (opens_with("\xFF\xFE\0\0"sv) || opens_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (opens_with("\xFF\xFE") || opens_with("\xFE\xFF")) return "UTF-16";
  return !named.empty() && opens_with(utf8_bom) ? "UTF-8" : named;
}

}  // namespace

TextSource open_text(const Input& input, const LineDialect& lines, const ReadWatch& watch) {
  const bool raw = lines.raw();
  std::unique_ptr<ByteSource> source = open_bytes(input);
  const ByteSource* const verbatim = source.get();
  source = decompressed(std::move(source), watch);
  refuse_binary(*source, input, watch);
  if (lines.allows_crlf() && input.encoding.empty()) refuse_roaring(*source, input, watch);
  const std::string encoding = raw ? input.encoding : encoding_of(*source, input.encoding, watch);
  if (!encoding.empty()) source = decode(std::move(source), encoding);
  const bool has_bom = !raw && source->opens_with(utf8_bom, watch.waiting);
  if (has_bom) source->drop_ahead(utf8_bom.size());
  const bool is_verbatim = source.get() == verbatim;
  return {.bytes = std::move(source), .had_utf8_bom = has_bom, .is_verbatim = is_verbatim};
}

}  // namespace bitsieve
