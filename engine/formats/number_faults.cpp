#include "engine/formats/number_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bitsieve/error.hpp"
#include "engine/formats/opening.hpp"
#include "engine/formats/row_report.hpp"

namespace bitsieve {
namespace {

bool has_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

bool made_of(std::string_view text, std::string_view bytes) {
  return !text.empty() && text.find_first_not_of(bytes) == std::string_view::npos;
}

bool looks_like_ipv4(std::string_view text) {
  return made_of(text, "0123456789.") && std::ranges::count(text, '.') == 3;
}

bool has_part_with_leading_zero(std::string_view text) {
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == '0' && text[i + 1] != '.' && (i == 0 || text[i - 1] == '.')) return true;
  }
  return false;
}

std::string_view integer_remedy(std::string_view core) {
  if (made_of(core, "0123456789")) return "it is outside -2^63 to 2^64-1";
  if (looks_like_ipv4(core)) return "for addresses, use -t ipv4";
  if (made_of(core, "0123456789.,eE+-") && has_any(core, "eE")) {
    return "scientific notation may have lost digits, so export the column as plain numbers or text";
  }
  if (made_of(core, "0123456789.")) return "write it without a fraction or thousands separators";
  if (made_of(core, "0123456789,;| \t")) {
    return "remove any thousands separators; pick one column with --field; or, for several keys a line, use "
           "--record-end";
  }
  return {};
}

std::string_view ipv4_remedy(std::string_view core) {
  if (has_any(core, "/")) return "a CIDR block is not one address, so list its addresses";
  if (has_any(core, "-") && has_any(core, ".")) return "a range is not one address, so list its addresses";
  if (has_any(core, ":")) return "ports and IPv6 addresses are not accepted";
  if (made_of(core, "0123456789")) return "for whole numbers, use -t int";
  if (!looks_like_ipv4(core)) return {};
  if (has_part_with_leading_zero(core))
    return "some programs read a part with a leading zero as octal, so remove the zero";
  return "each of its four parts must be from 0 to 255";
}

std::string_view remedy(KeyType type, std::string_view core) {
  if (core.contains('\0')) {
    return "it holds NUL bytes, so try --encoding utf-16le for UTF-16, -z for NUL-ended records, or --from "
           "for a stored set";
  }
  if (has_any(core, "\r")) return "it holds a CR that ends no line, so give the file one kind of line end";
  if (is_missing_value(core)) return "it stands for a missing value";
  if (core.starts_with('#')) return "--comment '#' skips the lines that have # as their very first character";
  if (has_any(core, "\n")) return "it holds line ends, so leave out -z";
  if (!has_any(core, "0123456789")) return "only the first row may be a header";
  const std::string_view advice = type == KeyType::ipv4 ? ipv4_remedy(core) : integer_remedy(core);
  return advice.empty() && has_any(core, ",;|\t")
             ? "if the key is one column of several, pick it with --field"
             : advice;
}

}  // namespace

std::string describe_bad_number(KeyType type, std::string_view record, std::string_view core) {
  const std::string_view advice = remedy(type, core);
  return fmt::format("'{}' is not {}{}{}", printable(record, shown_row_bytes),
                     type == KeyType::ipv4 ? "an IPv4 address" : "a whole number", advice.empty() ? "" : ": ",
                     advice);
}

}  // namespace bitsieve
