#include <arpa/inet.h>

#include <charconv>
#include <optional>
#include <string>

#include "tests/support/back_ends.hpp"
#include "tests/support/guarded.hpp"

namespace bitsieve::test {
namespace {

using std::uint32_t;
using std::uint64_t;
using Texts = std::vector<std::string>;

std::optional<uint64_t> plain_decimal(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return text.size() <= 24 && error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<uint64_t> plain_ipv4(std::string_view text) {
  in_addr address{};
  if (text.contains('\0') || inet_pton(AF_INET, std::string(text).c_str(), &address) != 1)
    return std::nullopt;
  return ntohl(address.s_addr);
}

class TextKernels : public OnEachBackEnd {
 protected:
  char any_of(std::string_view bytes) { return bytes[below(bytes.size())]; }

  /// Half of the texts get a byte changed, added or removed.
  void damage(Texts& texts) {
    for (std::string& text : texts) {
      if (below(2) == 0) continue;
      const char byte = below(2) == 0 ? static_cast<char>(random()) : any_of("0019../:");
      text.replace(below(text.size() + 1), below(2), below(2), byte);
    }
  }

  void check_parser(kernels::ParseKernel parse, const Texts& keys,
                    std::optional<uint64_t> (*plain)(std::string_view)) {
    // What precedes a key looks as much like more of it as possible.
    std::vector<char> text(kernels::text_margin, '1');
    std::vector<uint32_t> begins;
    std::vector<uint32_t> ends;
    for (const std::string& key : keys) {
      if (!begins.empty() && below(2) == 0) text.push_back(any_of("9.\n\xFF"));
      begins.push_back(static_cast<uint32_t>(text.size() - kernels::text_margin));
      text.append_range(key);
      ends.push_back(static_cast<uint32_t>(text.size() - kernels::text_margin));
    }
    const Guarded guarded_text(text);
    const Guarded guarded_begins(begins);
    const Guarded guarded_ends(ends);
    const Guarded<uint64_t> values(keys.size());
    const Guarded<uint32_t> rejected(keys.size() + kernels::slack);
    const std::size_t count = parse(
        {guarded_text.data() + kernels::text_margin, guarded_begins.data(), guarded_ends.data(), keys.size()},
        values.data(), rejected.data());
    std::size_t next = 0;
    for (uint32_t i = 0; i < keys.size(); ++i) {
      const bool was_rejected = next < count && rejected.data()[next] == i;
      next += was_rejected ? 1 : 0;
      ASSERT_EQ(was_rejected ? std::nullopt : std::optional(values.data()[i]), plain(keys[i])) << keys[i];
    }
    ASSERT_EQ(next, count);
  }
};
ON_EACH_BACK_END(TextKernels);

TEST_P(TextKernels, MarkBytes) {
  for (const std::size_t n : lengths()) {
    const std::string_view set =
        std::array<std::string_view, 3>{"\n\n\n\n", "\n\r \t", {"\0\0\xFF,", 4}}[below(3)];
    std::vector<char> text;
    Words expected((n + 63) / 64);
    for (std::size_t at = 0; at < n; ++at) {
      const char byte = text.emplace_back(any_of({"ab\n\r, \t\xFF\0", 9}));
      if (set.contains(byte)) expected[at / 64] |= uint64_t{1} << (at % 64);
    }
    const Guarded guarded(text);
    const Guarded<uint64_t> marks(expected.size());
    kernels().text.mark_bytes(guarded.data(), n, {{set[0], set[1], set[2], set[3]}}, marks.data());
    ASSERT_EQ(marks.all(), expected);
  }
}

/// The stops of the whole rows before the first stray quote, by row.
struct PlainCells {
  PlainCells(std::string_view text, kernels::CellRules rules) {
    enum class State : std::uint8_t { start, bare, quoted, closed, closed_return };
    State state = State::start;
    std::vector<uint32_t> row;
    for (uint32_t at = 0; at < text.size() && !stray; ++at) {
      const char byte = text[at];
      const bool is_quote = rules.quotes && byte == '"';
      if (state == State::quoted) {
        stray = byte == '\n' && !rules.quoted_line_ends;
        state = is_quote ? State::closed : state;
      } else if (byte == '\n' || (byte == ',' && state != State::closed_return)) {
        row.push_back(at);
        if (byte == '\n') rows.push_back(std::exchange(row, {}));
        state = State::start;
      } else if (state == State::closed && byte == '\r' && rules.crlf) {
        state = State::closed_return;
      } else {
        stray = state == State::closed_return || state == (is_quote ? State::bare : State::closed);
        state = is_quote ? State::quoted : State::bare;
      }
    }
  }

  std::vector<std::vector<uint32_t>> rows;
  bool stray = false;
};

TEST_P(TextKernels, FindCellsUpToAStrayQuote) {
  constexpr std::array<std::string_view, 8> cells{"",         "a",         "bare text", R"("")",
                                                  R"("a,b")", R"("""""")", "\"\r\"",    "\"a\nb\""};
  for (int round = 0; round < 2000; ++round) {
    const kernels::CellRules rules{.delimiter = ',',
                                   .line_end = '\n',
                                   .quotes = below(8) != 0,
                                   .quoted_line_ends = below(4) != 0,
                                   .crlf = below(4) != 0};
    const std::size_t size = round % 100 == 0 ? kernels::max_table_piece : below(300);
    std::string text;
    while (text.size() < size + kernels::slack) {
      text.append(cells[below(cells.size() - (rules.quoted_line_ends || below(9) == 0 ? 0 : 1))]);
      text.append(below(3) != 0 ? "," : std::string_view("\r\n").substr(rules.crlf ? below(2) : 1));
    }
    if (below(2) == 0) text[below(text.size())] = any_of("\"\r\n,a");
    text.resize(size + kernels::slack);
    const PlainCells expected(std::string_view(text).substr(0, size), rules);

    const Guarded<uint32_t> stops(size + kernels::slack);
    const Guarded<uint32_t> last_stops(expected.rows.size() + kernels::slack);
    const kernels::FoundRows found =
        kernels().text.find_cells(Guarded(std::vector(text.begin(), text.end())).data(), 0,
                                  static_cast<uint32_t>(size), rules, stops.data(), last_stops.data());
    std::vector<std::vector<uint32_t>> rows;
    for (std::size_t row = 0, first = 0; row < found.count; first = last_stops.data()[row++] + 1)
      rows.emplace_back(stops.data() + first, stops.data() + last_stops.data()[row] + 1);
    ASSERT_EQ(rows, expected.rows) << text;
    ASSERT_EQ(found.met_stray_quote, expected.stray) << text;
  }
}

TEST_P(TextKernels, FindAndFollowEnds) {
  for (const std::size_t n : lengths()) {
    const auto from = static_cast<uint32_t>(below(5));
    const std::string_view alphabet =
        std::array<std::string_view, 3>{"\n", "0123456789\n\x8A\x0B", {"ab\n\r,\0", 6}}[below(3)];
    const auto bytes =
        std::array<kernels::EndBytes, 3>{{{'\n', '\n', '\n'}, {'\n', '\r', ','}, {0, 0, 0}}}[below(3)];
    std::vector<char> text(from, '\r');
    std::vector<uint32_t> expected;
    bool has_return = false;
    for (uint32_t at = from; at < from + n; ++at) {
      const char byte = text.emplace_back(any_of(alphabet));
      if (byte == bytes.first || byte == bytes.second || byte == bytes.third) expected.push_back(at);
      has_return = has_return || byte == '\r';
    }
    const Guarded guarded(text);
    const Guarded<uint32_t> ends(expected.size() + kernels::slack);
    const auto found = kernels().text.find_ends(guarded.data(), from, static_cast<uint32_t>(text.size()),
                                                bytes, ends.data());
    ASSERT_EQ(ends.first(found.count), expected);
    ASSERT_EQ(found.saw_carriage_return, has_return);

    const Guarded<uint32_t> begins(found.count);
    kernels().text.follow_ends(ends.data(), found.count, begins.data());
    for (uint32_t& end : expected) ++end;
    ASSERT_EQ(begins.all(), expected);
  }
}

TEST_P(TextKernels, FindEndsOfLinesOfAboutEightBytes) {
  for (const std::size_t least : {6U, 7U, 8U, 30U}) {
    std::vector<char> text;
    std::vector<uint32_t> expected;
    while (text.size() < 100'000) {
      text.insert(text.end(), least + below(12), 'x');
      expected.push_back(static_cast<uint32_t>(text.size()));
      text.push_back('\n');
    }
    const Guarded<uint32_t> ends(expected.size() + kernels::slack);
    const auto found = kernels().text.find_ends(Guarded(text).data(), 0, static_cast<uint32_t>(text.size()),
                                                {'\n', '\n', '\n'}, ends.data());
    ASSERT_EQ(ends.first(found.count), expected);
  }
}

TEST_P(TextKernels, ParseDecimals) {
  const Texts edges{"",
                    "0",
                    "9999999999999999",
                    "10000000000000000",
                    "18446744073709551615",
                    "18446744073709551616",
                    "18450000000000000000",
                    "99999999999999999999",
                    "36893488147419103233",
                    "000018446744073709551615",
                    "0000000000000000000000007",
                    "100000000000000000000001"};
  for (const std::size_t n : lengths()) {
    Texts keys(n);
    const uint64_t least_shift = below(64);
    for (std::string& key : keys) key = std::to_string(random() >> (least_shift + below(64 - least_shift)));
    check_parser(kernels().text.parse_decimals, keys, plain_decimal);
    for (std::string& key : keys) key = below(4) == 0 ? edges[below(edges.size())] : key;
    damage(keys);
    check_parser(kernels().text.parse_decimals, keys, plain_decimal);
  }
}

TEST_P(TextKernels, ParseDecimalsSeesEveryByteAndLength) {
  Texts keys;
  for (std::size_t at = 0; at < 19; ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      std::string& key = keys.emplace_back("1234567890123456789", at + 1 + below(19 - at));
      key[at] = static_cast<char>(byte);
      keys.insert(keys.end(), below(9), "42");
    }
  }
  // A length must not be judged by its lowest byte.
  for (std::size_t length = 1; length < 300; ++length) keys.emplace_back(length, '1');
  check_parser(kernels().text.parse_decimals, keys, plain_decimal);
}

TEST_P(TextKernels, ParseIpv4) {
  const Texts edges{"",
                    ".",
                    "...",
                    "1.2.3",
                    ".1.2.3",
                    "1.2.3.",
                    "1..2.3",
                    "1.2.3.4.5",
                    "0.0.0.0",
                    "255.255.255.255",
                    "1255.255.255.255",
                    ".255.255.255.255",
                    "1.1.1.1.1.1.1.1.1",
                    "00.1.1.1",
                    "1.1.1.256",
                    "1.1.1.1000"};
  for (const std::size_t n : lengths()) {
    Texts keys(n);
    for (std::string& key : keys) {
      for (const char* dot : {"", ".", ".", "."}) key += dot + std::to_string(below(260) >> (below(3) * 3));
      if (below(8) == 0) key = edges[below(edges.size())];
    }
    damage(keys);
    check_parser(kernels().text.parse_ipv4, keys, plain_ipv4);
  }
}

TEST_P(TextKernels, PrintDecimals) {
  for (const std::size_t n : lengths()) {
    const uint64_t least_shift = below(64);
    Words values;
    Words leads;
    std::string expected;
    while (values.size() < n) {
      uint64_t power = 1;
      for (uint64_t digits = below(20); digits > 0; --digits) power *= 10;
      const uint64_t any = random() >> (least_shift + below(64 - least_shift));
      values.push_back(n % 2 == 0 ? any : std::array{any, power, power - 1, ~uint64_t{0}}[below(4)]);
      const uint64_t lead_bytes = below(8);
      leads.push_back((lead_bytes << 56) | 0x67666564636261);
      expected += std::string("abcdefg", lead_bytes) + std::to_string(values.back());
    }
    const Guarded guarded_values(values);
    const Guarded guarded_leads(leads);
    const Guarded<char> out(expected.size() + kernels::slack);
    ASSERT_EQ(std::string(out.data(), kernels().text.print_decimals(guarded_values.data(),
                                                                    guarded_leads.data(), n, out.data())),
              expected);
  }
}

TEST_P(TextKernels, PrintDecimalsAtEveryEdgeOfTheNarrowDivision) {
  const Words leads(8, 0);
  for (uint64_t edge = 100'000'000; edge < uint64_t{1} << 41; edge += 100'000'000) {
    const Words values{edge - 1, edge, edge + 1, 0, 0, 0, 0, 0};
    std::array<char, 128> out{};
    ASSERT_EQ(
        std::string(out.data(), kernels().text.print_decimals(values.data(), leads.data(), 8, out.data())),
        std::to_string(edge - 1) + std::to_string(edge) + std::to_string(edge + 1) + "00000");
  }
}

}  // namespace
}  // namespace bitsieve::test
