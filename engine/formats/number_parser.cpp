#include "engine/formats/number_parser.hpp"

#include <algorithm>

#include "engine/formats/number_faults.hpp"

#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

bool is_space(char byte) { return byte == ' ' || byte == '\t'; }

void trim_blanks(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
}

/// Takes off blanks and a pair of quotes.
void unwrap(std::string_view& text) {
  trim_blanks(text);
  if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
    text = text.substr(1, text.size() - 2);
    trim_blanks(text);
  }
}

/// Leaves only what should be digits, and says whether a minus sign stood before them.
bool strip_sign_and_zeros(std::string_view& text) {
  if (text.empty()) return false;
  const bool minus = text.front() == '-';
  text.remove_prefix(minus || text.front() == '+' ? 1 : 0);
  // Not ".000": in much of the world that is a thousand.
  if (text.ends_with(".0")) {
    text.remove_suffix(2);
  } else if (text.ends_with(".00")) {
    text.remove_suffix(3);
  }
  constexpr std::size_t longest = 20;
  while (text.size() > longest && text.front() == '0') text.remove_prefix(1);
  return minus;
}

}  // namespace

NumberParser::NumberParser(KeyType type, const LineDialect& dialect)
    : type_(type),
      dialect_(dialect),
      kernel_(type == KeyType::ipv4 ? active_kernels().text.parse_ipv4
                                    : active_kernels().text.parse_decimals) {}

void NumberParser::parse(const Records& records, ParsedNumbers& out, RowReport& report) {
  const std::size_t rejected = kernel_(records, out.natural, rejected_.data());
  std::size_t kept = records.count;
  for (std::size_t i = rejected; i-- > 0;) out.natural[rejected_.data()[i]] = out.natural[--kept];
  out.natural += kept;
  report.rows += kept;
  if (rejected == 0) return;
  ParsedNumbers next = out;
  parse_decorated(records, rejected, report, [&](std::uint32_t, std::uint64_t value, bool negative) {
    *(negative ? next.negative : next.natural)++ = value;
  });
  out = next;
}

void NumberParser::parse_in_order(const Records& records, std::uint64_t* values, Sign* signs,
                                  RowReport& report) {
  const std::size_t rejected = kernel_(records, values, rejected_.data());
  report.rows += records.count - rejected;
  std::fill_n(signs, records.count, Sign::natural);
  for (std::size_t i = 0; i < rejected; ++i) signs[rejected_.data()[i]] = Sign::no_key;
  parse_decorated(records, rejected, report, [=](std::uint32_t record, std::uint64_t value, bool negative) {
    values[record] = value;
    signs[record] = negative ? Sign::negative : Sign::natural;
  });
}

std::size_t NumberParser::strip_decorations(const Records& records, std::size_t count) {
  std::uint32_t* const origins = rejected_.data();
  std::size_t rows = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::string_view text = record_at(records, origins[i]);
    if (!dialect_.raw()) text = without_bom(text);
    if ((text.empty() || is_space(text.front())) && dialect_.is_blank(text)) continue;
    unwrap(text);
    minus_.data()[rows] = type_ == KeyType::integer && strip_sign_and_zeros(text) ? 1 : 0;
    begins_.data()[rows] = static_cast<std::uint32_t>(text.data() - records.text);
    ends_.data()[rows] = begins_.data()[rows] + static_cast<std::uint32_t>(text.size());
    origins[rows++] = origins[i];
  }
  return rows;
}

template <class Emit>
void NumberParser::parse_decorated(const Records& records, std::size_t count, RowReport& report, Emit emit) {
  const std::uint32_t* const origins = rejected_.data();
  const std::size_t rows = strip_decorations(records, count);
  report.rows += rows;

  std::uint32_t* bad = rejected_again_.data();
  const Records bare{.text = records.text, .begins = begins_.data(), .ends = ends_.data(), .count = rows};
  bad[kernel_(bare, values_.data(), bad)] = UINT32_MAX;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint64_t value = values_.data()[i];
    const bool negative = minus_.data()[i] != 0 && value != 0;
    if (i == *bad || (negative && value > std::uint64_t{1} << 63)) {
      bad += i == *bad ? 1 : 0;
      if (report.add_invalid(records.begins[origins[i]])) {
        report.fault = describe_bad_number(type_, record_at(records, origins[i]), record_at(bare, i));
      }
    } else {
      emit(origins[i], negative ? 0 - value : value, negative);
    }
  }
}

}  // namespace bitsieve
