#include "engine/formats/row_hasher.hpp"

#include <numeric>

#include "engine/structures/text_matching.hpp"

namespace bitsieve {

RowHasher::RowHasher(const Hashing& hashing, const LineDialect& dialect)
    : hashing_(hashing), parser_(hashing.type, dialect) {}

HashedRows RowHasher::hash(const Rows& rows, RowReport& report) {
  const std::size_t count =
      hashing_.type == KeyType::text ? hash_text_rows(rows) : hash_numbers(rows.keys, report);
  return {.hashes = {hashes_.data(), count}, .rows = kept_.data()};
}

std::size_t RowHasher::hash_text_rows(const Rows& rows) {
  std::uint64_t* const hashes = hashes_.data();
  if (!hashing_.parquet) hash_texts(rows.keys, hashes);
  const bool trims = hashing_.matching.trim && hashing_.fields == 1;
  if (!hashing_.parquet && !rows.from_table && !trims) {
    std::iota(kept_.data(), kept_.data() + rows.count(), 0);
    return rows.count();
  }
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < rows.count(); ++i) {
    if (rows.lacks_key(i)) continue;
    const std::string_view key = record_at(rows.keys, i);
    if (trims && (key.starts_with('\t') || key.ends_with('\t'))) {
      // An empty outer field leaves its TAB, which the keys of a filter without fields have lost.
      hashes[count] = hash_text(trimmed(key), hashing_);
    } else {
      hashes[count] = hashing_.parquet ? parquet_hash(key) : hashes[i];
    }
    kept_.data()[count++] = i;
  }
  return count;
}

std::size_t RowHasher::hash_numbers(const Records& records, RowReport& report) {
  using Sign = NumberParser::Sign;
  std::uint64_t* const values = hashes_.data();
  parser_.parse_in_order(records, values, signs_.data(), report);
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < records.count; ++i) {
    const Sign sign = signs_.data()[i];
    values[count] = integer_bits(values[i], sign == Sign::negative && !hashing_.parquet);
    kept_.data()[count] = i;
    count += sign == Sign::no_key ? 0 : 1;
  }
  hash_keys(
      {.data = values, .count = count, .width = sizeof *values, .form = detail::KeyForm::unsigned_integer},
      hashing_, 0, count, values);
  return count;
}

}  // namespace bitsieve
