#include "engine/formats/parquet_header.hpp"

#include "engine/io/byte_source.hpp"

namespace bitsieve {
namespace {

using NextByte = std::function<std::uint8_t()>;

constexpr unsigned i32_type = 5;
constexpr unsigned struct_type = 12;

/// A zigzag varint that is not negative.
std::uint64_t read_natural(const NextByte& next_byte) {
  std::uint64_t zigzag = 0;
  for (unsigned shift = 0; shift < 35; shift += 7) {
    const std::uint8_t byte = next_byte();
    zigzag |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte >= 0x80) continue;
    require_intact(zigzag % 2 == 0 && zigzag <= UINT32_MAX, "a number in its header is out of range");
    return zigzag / 2;
  }
  throw StreamFault("a number in its header is too long");
}

struct FieldHead {
  std::uint64_t number;
  unsigned type;
};

/// Type 0 ends a struct.
FieldHead read_field(const NextByte& next_byte, std::uint64_t last_number) {
  const unsigned byte = next_byte();
  if (byte == 0) return {.number = 0, .type = 0};
  return {.number = byte >> 4 == 0 ? read_natural(next_byte) : last_number + (byte >> 4), .type = byte & 15};
}

}  // namespace

std::string parquet_header(std::uint64_t bitset_bytes) {
  std::string header(1, parquet_header_opening);
  std::uint64_t zigzag = 2 * bitset_bytes;
  for (; zigzag >= 0x80; zigzag >>= 7) header += static_cast<char>(zigzag | 0x80);
  header += static_cast<char>(zigzag);
  // The algorithm, the hash and the compression: each a union whose first member is an empty struct.
  for (int field = 2; field <= 4; ++field) header += {0x1C, 0x1C, 0, 0};
  return header + '\0';
}

std::uint64_t read_parquet_header(const NextByte& next_byte) {
  std::uint64_t bytes = 0;
  unsigned seen = 0;
  for (FieldHead field = read_field(next_byte, 0); field.type != 0 || field.number != 0;
       field = read_field(next_byte, field.number)) {
    require_intact(field.number >= 1 && field.number <= 4 &&
                       field.type == (field.number == 1 ? i32_type : struct_type) &&
                       (seen >> field.number) % 2 == 0,
                   "it does not open as a Parquet Bloom filter does");
    seen |= 1U << field.number;
    if (field.number == 1) {
      bytes = read_natural(next_byte);
      continue;
    }
    const FieldHead member = read_field(next_byte, 0);
    require_intact(member.number == 1 && member.type == struct_type && next_byte() == 0 && next_byte() == 0,
                   "it is not an uncompressed split-block filter with xxHash");
  }
  require_intact(seen == 0b11110, "its header lacks a field");
  require_intact(bytes > 0 && bytes % 32 == 0, "its size is no whole number of blocks");
  return bytes;
}

}  // namespace bitsieve
