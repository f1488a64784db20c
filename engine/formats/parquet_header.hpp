// The Thrift header of Parquet's split-block Bloom filter.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace bitsieve {

/// The first byte of every one that is written in the usual order.
inline constexpr char parquet_header_opening = 0x15;

std::string parquet_header(std::uint64_t bitset_bytes);

/// Gives the size of the bit array in bytes. Throws StreamFault.
std::uint64_t read_parquet_header(const std::function<std::uint8_t()>& next_byte);

}  // namespace bitsieve
