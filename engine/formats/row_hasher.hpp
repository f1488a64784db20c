// Turns rows into the hashes that filters take.
#pragma once

#include <cstdint>
#include <span>

#include "engine/formats/number_parser.hpp"
#include "engine/formats/rows.hpp"
#include "engine/structures/key_hashing.hpp"

namespace bitsieve {

/// The rows that have a key, in their order.
struct HashedRows {
  std::span<const std::uint64_t> hashes;
  /// The index of each one's row.
  const std::uint32_t* rows;
};

/// For one thread at a time.
class RowHasher {
 public:
  RowHasher(const Hashing& hashing, const LineDialect& dialect);

  /// Valid until the next call.
  HashedRows hash(const Rows& rows, RowReport& report);

 private:
  std::size_t hash_text_rows(const Rows& rows);
  std::size_t hash_numbers(const Records& records, RowReport& report);

  Hashing hashing_;

  NumberParser parser_;
  Buffer<NumberParser::Sign> signs_{RecordCutter::max_records};
  Buffer<std::uint64_t> hashes_{RecordCutter::max_records};
  Buffer<std::uint32_t> kept_{RecordCutter::max_records};
};

}  // namespace bitsieve
