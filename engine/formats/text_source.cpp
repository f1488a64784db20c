#include "engine/formats/text_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bitsieve/error.hpp"
#include "engine/formats/filter_file.hpp"
#include "engine/io/decoder.hpp"

namespace bitsieve {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;  // '?' stands for any byte.
  std::string_view advice;
};

constexpr std::array signatures{
    Signature{"\x1F\x8B\x08"sv, "is compressed with gzip; read it as <(gzip -dc FILE)"},
    Signature{"\x28\xB5\x2F\xFD"sv, "is compressed with zstd; read it as <(zstd -dc FILE)"},
    Signature{"\xFD\x37zXZ\0"sv, "is compressed with xz; read it as <(xz -dc FILE)"},
    Signature{"BZh?1AY&SY"sv, "is compressed with bzip2; read it as <(bzip2 -dc FILE)"},
    Signature{"PK\x03\x04"sv,
              "is a zip file, perhaps an xlsx workbook; unpack it, or export the keys as text"},
    Signature{
        filter_magic,
        "is a Bloom filter, which holds no keys to read; test keys against it with `bitsieve bloom check`"},
    Signature{"PAR1\x15"sv, "is a Parquet file; export the keys as text"},
};
constexpr std::array byte_order_marks{utf8_bom, "\xFF\xFE\0\0"sv, "\0\0\xFE\xFF"sv, "\xFE\xFF"sv};

/// As far as both go.
bool agrees(std::string_view opening, std::string_view pattern) {
  const std::size_t shared = std::min(opening.size(), pattern.size());
  return std::ranges::equal(pattern.substr(0, shared), opening.substr(0, shared),
                            [](char want, char have) { return want == '?' || want == have; });
}

bool opens_with(std::string_view opening, std::string_view pattern) {
  return opening.size() >= pattern.size() && agrees(opening, pattern);
}

/// Waits only while more bytes could make a difference, as a pipe's writer may be waiting for an answer.
std::string_view look_at_opening(ByteSource& source, const std::function<void()>& waiting) {
  const auto may_yet_be = [&](std::string_view pattern) {
    return source.ahead().size() < pattern.size() && agrees(source.ahead(), pattern);
  };
  while ((std::ranges::any_of(signatures, may_yet_be, &Signature::bytes) ||
          std::ranges::any_of(byte_order_marks, may_yet_be)) &&
         source.look_further()) {
    waiting();
  }
  return source.ahead();
}

std::string encoding_by_bom(std::string_view opening) {
  if (opening.starts_with("\xFF\xFE\0\0"sv) || opening.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (opening.starts_with("\xFF\xFE") || opening.starts_with("\xFE\xFF")) return "UTF-16";
  return {};
}

}  // namespace

std::unique_ptr<ByteSource> open_text(const Input& input, bool raw, const std::function<void()>& waiting) {
  std::unique_ptr<ByteSource> source = open_bytes(input);
  std::string encoding = input.encoding;
  if (!raw) {
    const std::string_view opening = look_at_opening(*source, waiting);
    for (const Signature& signature : signatures) {
      if (opens_with(opening, signature.bytes))
        throw BadInput(fmt::format("{} {}", printable(input.name), signature.advice));
    }
    if (encoding.empty()) encoding = encoding_by_bom(opening);
    if (encoding.empty() && opening.starts_with(utf8_bom)) source->drop_ahead(utf8_bom.size());
  }
  if (encoding.empty()) return source;

  source = decode(std::move(source), encoding);
  try {
    if (!raw && look_at_opening(*source, waiting).starts_with(utf8_bom)) source->drop_ahead(utf8_bom.size());
  } catch (const StreamFault& fault) {
    throw BadInput(fmt::format("{}:1: {}", printable(input.name), fault.what()));
  }
  return source;
}

}  // namespace bitsieve
