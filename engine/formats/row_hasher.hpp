// Turns records into the hashes that filters take.
#pragma once

#include <cstdint>
#include <span>

#include "engine/formats/number_parser.hpp"

namespace bitsieve {

/// The records that have a key, in their order.
struct HashedRows {
  std::span<const std::uint64_t> hashes;
  /// The index of each one's record.
  const std::uint32_t* records;
};

/// For one thread at a time.
class RowHasher {
 public:
  RowHasher(KeyType type, const LineDialect& dialect);

  /// Valid until the next call.
  HashedRows hash(const Records& records, RowReport& report);

  static bool is_header(KeyType type, std::string_view record) {
    return type != KeyType::text && NumberParser::is_header(record);
  }

 private:
  std::size_t hash_text(const Records& records, RowReport& report);
  std::size_t hash_numbers(const Records& records, RowReport& report);

  KeyType type_;
  const LineDialect& dialect_;
  NumberParser parser_;
  Buffer<NumberParser::Sign> signs_{RecordCutter::max_records};
  Buffer<std::uint64_t> hashes_{RecordCutter::max_records};
  Buffer<std::uint32_t> kept_{RecordCutter::max_records};
};

}  // namespace bitsieve
