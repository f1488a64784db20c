// Turns records into integer keys.
#pragma once

#include <cstdint>
#include <string_view>

#include "bitsieve/jobs.hpp"
#include "engine/formats/record_cutter.hpp"
#include "engine/formats/row_report.hpp"

namespace bitsieve {

/// Where parsed keys go. Negative ones, in two's complement, are a domain of their own.
struct ParsedNumbers {
  std::uint64_t* natural;
  std::uint64_t* negative;
};

/// For one thread at a time.
class NumberParser {
 public:
  NumberParser(KeyType type, const LineDialect& dialect);

  /// Appends the records' keys, in no particular order, and moves the pointers of `out` past them. Each
  /// needs room for all the records.
  void parse(const Records& records, ParsedNumbers& out, RowReport& report);

  enum class Sign : std::uint8_t { natural, negative, no_key };
  /// Gives a value and a sign for each record, in their order.
  void parse_in_order(const Records& records, std::uint64_t* values, Sign* signs, RowReport& report);

 private:
  /// Second try for the records that the kernel rejected, without their blanks, quotes and signs. Calls
  /// emit(record, value, negative) for each that has a key.
  template <class Emit>
  void parse_decorated(const Records& records, std::size_t count, RowReport& report, Emit emit);
  /// Narrows each rejected record to its digits, leaves out the blank ones, and returns the number left.
  std::size_t strip_decorations(const Records& records, std::size_t count);

  KeyType type_;
  const LineDialect& dialect_;
  kernels::ParseKernel kernel_;
  Buffer<std::uint32_t> rejected_{RecordCutter::max_records + kernels::slack};
  Buffer<std::uint32_t> rejected_again_{RecordCutter::max_records + kernels::slack + 1};
  Buffer<std::uint32_t> begins_{RecordCutter::max_records};
  Buffer<std::uint32_t> ends_{RecordCutter::max_records};
  Buffer<std::uint8_t> minus_{RecordCutter::max_records};
  Buffer<std::uint64_t> values_{RecordCutter::max_records};
};

}  // namespace bitsieve
