#include "engine/cli/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "bitsieve/error.hpp"

namespace bitsieve::cli {
namespace {

template <class Number = std::uint64_t>
std::optional<Number> number(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

template <class Enum>
Enum named(std::string_view option, std::string_view text, std::initializer_list<Enum> choices) {
  std::vector<std::string_view> names;
  for (const Enum choice : choices) {
    if (text == names.emplace_back(name_of(choice))) return choice;
  }
  throw BadArgument(fmt::format("{} must be {} or {}, not '{}'", option,
                                fmt::join(names.begin(), names.end() - 1, ", "), names.back(),
                                printable(text)));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::uint64_t parse_positive(std::string_view option, std::string_view text) {
  const std::uint64_t value = number(text).value_or(0);
  if (value == 0)
    throw BadArgument(fmt::format("{} needs a whole number from 1, not '{}'", option, printable(text)));
  return value;
}

unsigned parse_small(std::string_view option, std::string_view text) {
  return static_cast<unsigned>(std::min<std::uint64_t>(parse_positive(option, text), UINT32_MAX));
}

std::uint64_t parse_amount(std::string_view option, std::string_view text) {
  // Only with an exponent: "100.000" could mean a hundred thousand.
  const double value =
      text.find_first_of("eE") == std::string_view::npos ? 0 : number<double>(text).value_or(0);
  return value >= 1 && value < 0x1p63 && value == std::floor(value) ? static_cast<std::uint64_t>(value)
                                                                    : parse_positive(option, text);
}

double parse_rate(std::string_view text) {
  const bool percent = text.ends_with('%');
  const std::optional<double> value = number<double>(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!value)
    throw BadArgument(
        fmt::format("--rate needs a number such as 0.01, 1e-6 or 1%, not '{}'", printable(text)));
  return percent ? *value / 100 : *value;
}

FilterKind parse_filter_kind(std::string_view text) {
  return named("--kind", text,
               {FilterKind::blocked, FilterKind::classic, FilterKind::counting, FilterKind::parquet});
}

std::uint64_t parse_size(std::string_view text) {
  double amount = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
  std::string unit;
  for (const char letter : std::string_view(end, text.end())) {
    if (letter != ' ') unit += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  const std::size_t power = unit.empty() ? 0 : std::string_view("BKMGT").find(unit.front());
  const bool known_unit =
      power != std::string_view::npos &&
      (unit.size() <= 1 || (power > 0 && (unit.substr(1) == "B" || unit.substr(1) == "IB")));
  const double bytes = known_unit ? std::ldexp(amount, 10 * static_cast<int>(power)) : -1;
  if (error != std::errc() || std::isnan(bytes) || bytes < 0 || bytes >= 0x1p63) {
    throw BadArgument(
        fmt::format("--memory needs a size such as 512M, 4G or 1.5GiB, not '{}'", printable(text)));
  }
  return static_cast<std::uint64_t>(bytes);
}

Times parse_times(std::string_view text) {
  if (text == "once") return Times::exactly(1);
  if (text == "twice") return Times::exactly(2);
  const std::size_t sign = text.find_first_of("+-");
  const std::optional<std::uint64_t> least = number(text.substr(0, sign));
  std::optional<std::uint64_t> most = least;
  if (sign != std::string_view::npos) {
    most = text[sign] == '-' ? number(text.substr(sign + 1)) : std::nullopt;
    if (text.substr(sign) == "+") most = Times::unbounded;
  }
  if (!least || !most) {
    throw BadArgument(fmt::format("occurs first needs to know how often: once, twice, N, N+ or N-M, not '{}'",
                                  printable(text)));
  }
  return Times::between(*least, *most);
}

SetFormat parse_set_format(std::string_view option, std::string_view text) {
  return named(option, text,
               {SetFormat::text, SetFormat::roaring, SetFormat::roaring64, SetFormat::u32, SetFormat::u64});
}

KeyType parse_key_type(std::string_view text) {
  return named("--type", text, {KeyType::text, KeyType::integer, KeyType::ipv4});
}

char parse_separator(std::string_view option, std::string_view text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() != 1)
    throw BadArgument(
        fmt::format("{} needs one ASCII character, tab or space, not '{}'", option, printable(text)));
  return text.front();
}

Field parse_field(std::string_view option, std::string_view text) {
  if (text.find_first_not_of("0123456789") != std::string_view::npos) return std::string(text);
  return parse_positive(option, text);
}

std::string suggest(std::string_view typed, std::span<const std::string> names) {
  constexpr std::size_t shortest_stem = 4;
  const auto distance = [&](const std::string& name) -> std::size_t {
    const bool same_stem =
        typed.size() >= shortest_stem && (name.starts_with(typed) || typed.starts_with(name));
    return same_stem ? 1 : edit_distance(typed, name);
  };
  const auto closest = std::ranges::min_element(names, {}, distance);
  return closest != names.end() && distance(*closest) <= 2 ? fmt::format("; did you mean '{}'?", *closest)
                                                           : "";
}

}  // namespace bitsieve::cli
