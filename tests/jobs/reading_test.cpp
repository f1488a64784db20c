// How bytes become keys: line ends, headers, comments, spellings and faults, wherever blocks are cut.
#include <gmock/gmock.h>

#include <array>
#include <map>
#include <random>

#include "bitsieve/bitsieve.hpp"
#include "engine/formats/line_dialect.hpp"
#include "tests/support/reading.hpp"

namespace bitsieve::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// The counts of an input's keys, or the message of its fault.
std::string read(const Input& input, Options options, std::size_t block_bytes) {
  options.type = options.type.value_or(KeyType::integer);
  return outcome_of(Command::count, {input}, options, block_bytes);
}

std::string read(const std::string& text, const Options& options = {}) {
  return read(Input::memory(text, "a"), options, 1 << 18);
}

std::string fault(const std::string& row, KeyType type = KeyType::integer) {
  return read((type == KeyType::ipv4 ? "1.1.1.1\n" : "1\n") + row + "\n", {.type = type});
}

TEST(Reading, AcceptsEverySpellingOfAnInteger) {
  EXPECT_EQ(read("7\n007\n+7\n 7\t\n\"7\"\n \" 7 \" \n7.0\n7.00\n" + std::string(99, '0') +
                 "7\n\xEF\xBB\xBF"
                 "7"),
            "10\t7\n");
  EXPECT_EQ(read("-0\n0.0\n-05\n\"-5.00\"\n"), "2\t-5\n2\t0\n");
  EXPECT_EQ(read("18446744073709551615\n-9223372036854775808\n"),
            "1\t-9223372036854775808\n1\t18446744073709551615\n");
}

TEST(Reading, RefusesWhatIsNoInteger) {
  for (const char* row : {"A17", "1,234", "1.000", "7.", ".0", "7.5", "--7", "+-7", "- 7", "7 7", "\"7",
                          "\"\"", "-", "0x1F", "NULL", "7\r7"}) {
    EXPECT_THAT(fault(row), AllOf(StartsWith("a:2: '"), HasSubstr("not a whole number"))) << row;
  }
  EXPECT_THAT(fault("18446744073709551616"), HasSubstr("outside"));
  EXPECT_THAT(fault("-9223372036854775809"), HasSubstr("outside"));
  EXPECT_THAT(fault("1.2E+15"), HasSubstr("lost digits"));
  EXPECT_THAT(fault("10.0.0.1"), HasSubstr("-t ipv4"));
  EXPECT_THAT(fault("1,2,3"), HasSubstr("--record-end"));
  EXPECT_THAT(fault("1,Ann"), HasSubstr("one column"));
  EXPECT_THAT(fault("id"), HasSubstr("header"));
}

TEST(Reading, ReadsAddresses) {
  EXPECT_EQ(read("ip\n10.0.0.0\n \"10.0.0.0\"\t\n9.255.0.1\n", {.type = KeyType::ipv4}),
            "1\t9.255.0.1\n2\t10.0.0.0\n");
  EXPECT_THAT(fault("10.0.0.01", KeyType::ipv4), AllOf(StartsWith("a:2: "), HasSubstr("leading zero")));
  EXPECT_THAT(fault("10.0.0.0/8", KeyType::ipv4), HasSubstr("CIDR"));
  EXPECT_THAT(fault("10.0.0.1-10.0.0.9", KeyType::ipv4), HasSubstr("range"));
  EXPECT_THAT(fault("10.0.0.256", KeyType::ipv4), HasSubstr("0 to 255"));
}

TEST(Reading, ShowsABadRowShortAndEscaped) {
  EXPECT_THAT(fault("\x1B[2J\xC2\x9B\xFF\xC2\xA0\xC3\xA9"),
              HasSubstr("'\\x1b[2J\\u009b\\xff\\u00a0\xC3\xA9'"));
  EXPECT_LT(fault(std::string(100'000, 'x')).size(), 200);
}

TEST(Reading, SkipsOneHeader) {
  EXPECT_EQ(read("\n \n# note\nid\n5\n", {.comment = "#"}), "1\t5\n");
  EXPECT_THAT(read("id\nname\n5\n"), StartsWith("a:2: "));
  EXPECT_THAT(read("id2\n5\n"), AllOf(StartsWith("a:1: "), HasSubstr("--header")));
  EXPECT_THAT(read("\nid2\n5\n"), AllOf(StartsWith("a:2: "), HasSubstr("--header")));
  EXPECT_THAT(read("1,x2\n", {.record_end = ','}), testing::Not(HasSubstr("--header")));
  EXPECT_THAT(read("\n1\n", {.raw = true}), StartsWith("a:1: "));
  Input input = Input::memory("2026\n5\n");
  input.header = true;
  EXPECT_EQ(read(input, {}, 64), "1\t5\n");
}

TEST(Reading, DecodesOnlyWhatIsMarkedOrNamed) {
  EXPECT_EQ(read("\xFF\xFE"
                 "1\0"
                 "2\0\r\0\n\0"
                 "3\0"s),
            "1\t3\n1\t12\n");
  EXPECT_EQ(read("\xFE\xFF\0"
                 "1\0\n"s),
            "1\t1\n");
  const std::string unmarked =
      "1\0\n\0"
      "2\0\n\0"s;
  EXPECT_THAT(read(unmarked), HasSubstr("--encoding"));
  Input input = Input::memory(unmarked);
  input.encoding = "utf-16le";
  EXPECT_EQ(read(input, {}, 64), "1\t1\n1\t2\n");
  EXPECT_THAT(read("\xFF\xFE"
                   "1\0\n\0"
                   "2\0\n\0"
                   "3"s),
              StartsWith("a:3: the text is not valid UTF-16"));
}

TEST(Reading, NamesABinaryFormat) {
  EXPECT_THAT(read("\x1F\x8B\x08\0\0\0"s, {.skip_invalid = true}), HasSubstr("gzip"));
  EXPECT_THAT(read("PK\x03\x04 and so on"), HasSubstr("zip"));
}

TEST(Reading, HonoursNulEndsAndRawLines) {
  EXPECT_EQ(read("2\0"
                 "1\0"
                 "2"s,
                 {.nul_ended = true}),
            "1\t1\0"
            "2\t2\0"s);
  EXPECT_THAT(read("1\0"
                   "2\n"s,
                   {.nul_ended = true}),
              StartsWith("a:2: "));
  EXPECT_THAT(read("1\n\n", {.raw = true}), StartsWith("a:2: "));
  EXPECT_THAT(read("1\n2\r\n", {.raw = true}), StartsWith("a:2: "));
}

TEST(Reading, TakesARowOf16MiBAndNoMore) {
  const std::string row = std::string(max_row_bytes - 1, ' ') + "7";
  EXPECT_EQ(read("1\r\n" + row + "\r\n"), "1\t1\n1\t7\n");
  EXPECT_THAT(read("1\n " + row + "\n", {.skip_invalid = true}),
              AllOf(StartsWith("a:2: "), HasSubstr("16 MiB")));
}

/// A file built line by line, with what reading it should give.
struct Document {
  explicit Document(std::mt19937_64& engine) : random(engine), lone_cr(below(3) == 0) {
    if (below(2) == 0) options.comment = "//";
    if (below(2) == 0) options.record_end = ',';
    if (below(2) == 0) text = "\xEF\xBB\xBF";
    if (below(2) == 0) add_line("id");
    const bool faulty = below(2) == 0;
    for (std::uint64_t left = 1 + below(2500); left > 0; --left) {
      const std::uint64_t kind = below(40);
      if (kind == 0 && !options.comment.empty()) {
        add_line("// 1,2x," + std::string(below(300), '9'));
      } else if (kind == 1) {
        add_line(" \t");
      } else if (kind == 2 && faulty && below(20) == 0) {
        add_line("3x");
        first_fault = first_fault.value_or(lines);
      } else {
        add_keys();
      }
    }
    if (below(2) == 0) text.erase(text.find_last_not_of("\r\n") + 1);
  }

  std::uint64_t below(std::uint64_t limit) { return random() % limit; }

  void add_keys() {
    std::string line;
    for (std::uint64_t left = options.record_end ? 1 + below(below(50) == 0 ? 900 : 3) : 1; left > 0;
         --left) {
      const std::uint64_t key = below(1000) << below(3) * 20;
      ++counts[key];
      line += std::to_string(key) + (left > 1 ? "," : "");
    }
    add_line(line);
  }

  void add_line(const std::string& line) {
    const bool by_cr = lone_cr && (lines == 0 || below(2) == 0);
    text += line + std::array{"\r", "\n", "\r\n"}[by_cr ? 0 : 1 + below(2)];
    ++lines;
  }

  std::mt19937_64& random;
  bool lone_cr;
  Options options;
  std::string text;
  std::uint64_t lines = 0;
  std::map<std::uint64_t, std::uint64_t> counts;
  std::optional<std::uint64_t> first_fault;
};

TEST(Reading, GivesTheSameWhereverBlocksAreCut) {
  std::mt19937_64 random(7);
  for (int round = 0; round < 300; ++round) {
    Document document(random);
    const std::size_t block_bytes = 1 + (random() % (std::size_t{4} << (random() % 14)));
    const Input input = Input::memory(document.text, "a");
    if (document.first_fault) {
      ASSERT_THAT(read(input, document.options, block_bytes),
                  StartsWith("a:" + std::to_string(*document.first_fault) + ": '3x'"))
          << round;
      document.options.skip_invalid = true;
    }
    std::string expected;
    for (const auto& [key, count] : document.counts)
      expected += std::to_string(count) + '\t' + std::to_string(key) + '\n';
    ASSERT_EQ(read(input, document.options, block_bytes), expected) << round;
  }
}

}  // namespace
}  // namespace bitsieve::test
