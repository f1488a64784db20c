// Integers and tables.
#include <fmt/format.h>

#include <map>

#include "tests/fuzz/targets.hpp"

namespace bitsieve::fuzz {
namespace {

__extension__ using Wide = __int128;

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<Wide> plain_integer(std::string_view text) {
  text = without_blanks(text);
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"'))
    text = without_blanks(text.substr(1, text.size() - 2));
  const Wide sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with(".0") || text.ends_with(".00")) text = text.substr(0, text.rfind('.'));
  constexpr Wide greatest = UINT64_MAX;
  Wide value = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9' || value > greatest) return std::nullopt;
    value = (10 * value) + (digit - '0');
  }
  value *= sign;
  return text.empty() || value < INT64_MIN || value > greatest ? std::nullopt : std::optional(value);
}

/// What `count --skip-invalid` prints.
std::string plain_counts(std::string_view lines) {
  std::map<Wide, std::uint64_t> counts;
  for (std::size_t begin = 0, end = 0; begin < lines.size(); begin = end + 1) {
    end = std::min(lines.find('\n', begin), lines.size());
    if (const std::optional<Wide> value = plain_integer(lines.substr(begin, end - begin))) ++counts[*value];
  }
  std::string text;
  for (const auto& [value, count] : counts) text += fmt::format("{}\t{}\n", count, value);
  return text;
}

template <class Value>
Value pick(unsigned& choices, std::initializer_list<Value> values) {
  const auto count = static_cast<unsigned>(values.size());
  return values.begin()[std::exchange(choices, choices / count) % count];
}

}  // namespace

void integers(std::string_view bytes) {
  unsigned choices = take_choice(bytes);
  Options options{.type = pick(choices, {KeyType::integer, KeyType::ipv4}),
                  .skip_invalid = pick(choices, {true, false})};
  const unsigned dialect = pick(choices, {0U, 1U, 2U, 3U, 4U, 5U});
  if (dialect == 1 || dialect == 3) options.record_end = ',';
  if (dialect == 2 || dialect == 3) options.comment += '#';
  options.nul_ended = dialect == 4;
  options.raw = dialect == 5;
  const std::size_t block_bytes = 4 + take_choice(bytes);
  const Result result = result_of(Command::count, {Input::memory(bytes)}, options, block_bytes);

  const bool is_plain =
      std::ranges::all_of(bytes, [](unsigned char byte) { return byte != '\r' && byte < 0x80; });
  if (!result.failed && is_plain && dialect == 0 && options.type == KeyType::integer)
    expect_equal(result.text, plain_counts(bytes));
}

void tables(std::string_view bytes) {
  unsigned choices = take_choice(bytes);
  choices = (choices << 8) | take_choice(bytes);
  const std::size_t block_bytes = 4 + take_choice(bytes);
  Input table = Input::memory(bytes);
  table.csv = true;
  table.fields = pick<std::vector<Field>>(choices, {{"k"}, {}, {2}, {"k", 1}});
  table.delimiter = pick<std::optional<char>>(choices, {std::nullopt, ',', '\t', ' '});
  table.header = pick(choices, {false, true});
  const Options options{
      .type = pick(choices, {KeyType::text, KeyType::text, KeyType::text, KeyType::integer}),
      .trim = pick(choices, {false, true}),
      .ignore_case = pick(choices, {false, true}),
      .comment = pick(choices, {"", "#"}),
      .quotes = pick<std::optional<bool>>(choices, {std::nullopt, true, false}),
      .skip_invalid = pick(choices, {false, true})};
  if (pick(choices, {true, false})) {
    const Result rows = result_of(Command::dedup, {table}, options, block_bytes);
    // A table with comments is read without the kernel that finds cells, and gets other advice on headers.
    Options by_rows = options;
    by_rows.comment += '\x01';
    if (options.comment.empty() && !bytes.contains('\x01') && !rows.text.contains("no header"))
      expect_equal(rows.text, result_of(Command::dedup, {table}, by_rows, block_bytes).text);
  } else if (const Result shared = result_of(Command::intersect, {table, table}, options, block_bytes);
             !shared.failed) {
    expect_equal(shared.text, result_of(Command::unite, {table, table}, options, block_bytes).text);
  }
}

}  // namespace bitsieve::fuzz
