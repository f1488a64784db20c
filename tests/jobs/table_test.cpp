// How tables are read: headers, delimiters, quotes and faults.
#include <gmock/gmock.h>

#include <random>

#include "engine/formats/line_dialect.hpp"
#include "tests/support/reading.hpp"

namespace bitsieve::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

Input table(std::string_view text, std::vector<Field> fields, std::optional<char> delimiter = std::nullopt) {
  return {.source = text, .name = "t", .fields = std::move(fields), .csv = true, .delimiter = delimiter};
}

std::string keys(std::string_view text, const Field& field, const Options& options = {}) {
  return outcome_of(Command::unite, {table(text, {field})}, options);
}

std::string first_rows(const std::vector<Input>& inputs, const Options& options = {}) {
  return outcome_of(Command::dedup, inputs, options);
}

TEST(Tables, AreTheSameAsPeopleSaveThem) {
  for (const std::string_view text : {
           "id,Straße\n1,a\n2,b\n",
           "\xEF\xBB\xBF\"id\";\" STRASSE \"\r\n1;\"a\"\r\n;\r\n\r\n2;b",
           "Report, 2026\n\nas of today\nid\tstraße\tx\n1\ta\n2\tb\t\t\t\n",
           "Report|\r|\rid|straße\r1|a\r2|b\r",
           "id, \"straße\"\n1,   a\n2, \"b\"\n",
           "straße\n\"a\"\n\"\"\nb\n",
       }) {
    EXPECT_EQ(keys(text, "straße"), "a\nb\n") << text;
  }
  EXPECT_EQ(keys("# it's 5\",\"\nk,v\n#,\"\na,\"\n#\"\nb,2\n", "k", {.comment = "#"}), "a\nb\n");
  EXPECT_EQ(keys("k,v\na,1\n\xEF\xBB\xBF\"a\",2\n", "k"), "a\n");
  EXPECT_EQ(keys("", "k"), "");
  EXPECT_EQ(keys(",,\n,\n", 2), "");
}

TEST(Tables, QuoteAKeyThatHoldsTheRecordEnd) {
  using namespace std::string_literals;
  EXPECT_EQ(keys("a,b\0\"x\0y\",1\0x\ny,2\0"s, "a", {.nul_ended = true}), "\"x\0y\"\0x\ny\0"s);
}

TEST(Tables, AndListsSkipACommentAfterABom) {
  constexpr std::string_view joined = "k\n5\n\xEF\xBB\xBF# \"\n6\n";
  EXPECT_EQ(keys(joined, "k", {.comment = "#"}), "5\n6\n");
  EXPECT_EQ(outcome_of(Command::unite, {Input::memory(joined)}, {.comment = "#"}), "k\n5\n6\n");
}

TEST(Tables, NameTheCauseOfWhatIsUnclear) {
  EXPECT_THAT(keys("Title\nsku;type\n1;mail\n", "mail"),
              AllOf(StartsWith("t:2: "), HasSubstr("'sku', 'type'")));
  EXPECT_THAT(keys("a,K,k\n", "k"), AllOf(HasSubstr("two columns"), HasSubstr("'a', 'K', 'k'")));
  EXPECT_THAT(keys("k,a;k\n", "k"), HasSubstr("-d , or -d ';'"));
  EXPECT_THAT(keys("Mail\nid,mail\n1,a\n", "mail"), HasSubstr("-d ,"));
  EXPECT_THAT(outcome_of(Command::unite, {table("Mail\n\n\n\nid,mail\n1,a\n", {"mail"})}, {}, 1),
              HasSubstr("-d ,"));
  EXPECT_EQ(outcome_of(Command::unite, {table("Mail\nid,mail\n1,a\n", {"mail"}, ',')}), "a\n");
  EXPECT_THAT(keys("Columns: id, mail\nid;mail\n1;a\n", "mail"), HasSubstr("-d , or -d ';'"));
  EXPECT_THAT(keys("Report,today\nmail,id\n", "mail"), HasSubstr("the row 'mail,id' has it"));
  EXPECT_THAT(keys("a,b\n", "a,b,c"), HasSubstr("once for each"));
  EXPECT_THAT(keys("id,Stra\xDF\n", "straße"), HasSubstr("--encoding"));
  EXPECT_THAT(keys("a,b\n", 3), HasSubstr("no column 3"));
  EXPECT_THAT(keys("\"k\"\n\"1\",\"a\"\n", "k"), HasSubstr("name them all in the header"));
  EXPECT_THAT(keys("a b\n", 1), HasSubstr("-d space"));
  EXPECT_EQ(keys("x;\"a,b\"\n", 2), "a,b\n");
  std::string titles;
  for (int row = 0; row < 19; ++row) titles += "title\n";
  EXPECT_EQ(keys(titles + "k,v\na,1\n", "k"), "a\n");
  EXPECT_THAT(keys(titles + "title\nk,v\na,1\n", "k"), HasSubstr("first 20 rows"));
}

TEST(Tables, NeverTakeATitleForTheHeader) {
  for (const std::string title : {"Sorted by,Mail,,\n", "Mail,,,\n"}) {
    for (const std::optional<char> delimiter : {std::optional<char>(), std::optional(',')}) {
      EXPECT_THAT(first_rows({table(title + "id,name,mail,city\n1,Al,a,x\n", {"mail"}, delimiter)}),
                  StartsWith("t:1: either this row or 'id,name,mail,city'"));
    }
  }
  for (const std::string titles : {"By:,Mail,\nDate:,today,\n", "Mail,\nof today,\n\n,\nx,\n",
                                   "Mail\nof today\n", "Mail,,Page 1\n", ",,Mail\n"}) {
    const std::string text = titles + "id,name,mail\n1,Al,a\n";
    for (const std::size_t block_bytes : {1U, 4096U}) {
      EXPECT_THAT(outcome_of(Command::unite, {table(text, {"mail"})}, {}, block_bytes),
                  StartsWith("t:1: either this row or 'id,name,mail'"));
    }
  }
  for (const std::string title : {"Channel:,Mail\n,\n", "Channel: ,Mail\nMonth:,May\n", ",Mail\n"}) {
    const std::string text = title + "mail,date\na,x\n";
    EXPECT_THAT(outcome_of(Command::unite, {table(text, {"mail"})}, {}, 1),
                StartsWith("t:1: either this row or 'mail,date'"));
  }
  EXPECT_THAT(keys("Channel:,Mail\nname,mail\nAl,a\n", "mail"), StartsWith("t:1: either this row"));
  EXPECT_EQ(keys("Time,Name:,mail,Contact by\n1,Al,a,mail\n", "mail"), "a\n");
  EXPECT_EQ(keys(",a,b\na,1,2\nb,2,1\n", "b"), "2\n1\n");
  EXPECT_EQ(keys("mail,channel\na,mail\n", "mail"), "a\n");
  EXPECT_EQ(keys(",mail,channel\n0,a,mail\n", "mail"), "a\n");
  EXPECT_EQ(keys("Name:,mail\nAl,a\nName:,mail\n", "mail"), "a\nmail\n");
  EXPECT_EQ(keys(",mail\n0,mail\n1,a\n", "mail"), "mail\na\n");
  EXPECT_EQ(keys("id,mail,\n0,mail,\n1,a,x\n", "mail"), "mail\na\n");
}

TEST(Tables, EndTheirLinesAsTheFirstRowDoesOutsideQuotes) {
  for (const std::size_t block_bytes : {1U, 5U, 4096U}) {
    const auto rows = [&](std::string_view text, const Field& field) {
      return outcome_of(Command::dedup, {table(text, {field})}, {}, block_bytes);
    };
    EXPECT_EQ(rows("\"a\nb\",x\ry,b\ry,c\rz,d\r", 1), "\"a\nb\",x\ry,b\rz,d\r");
    EXPECT_EQ(rows("k,\"a\nb\"\r", "k"), "k,\"a\nb\"\r");
    EXPECT_EQ(rows("k,\"v\rw\"\n1,a\n1,b\rc\n", "k"), "k,\"v\rw\"\n1,a\n");
    EXPECT_EQ(rows("title\nv, \"a,k\nb\", k\n1, 2, 3\n4, 5, 3\n", "k"), "title\nv, \"a,k\nb\", k\n1, 2, 3\n");
  }
}

TEST(Tables, NameTheLineOfAFaultAmongTheirFirstRows) {
  Input table = Input::memory("a,b\nc,d\n\xFF,f\n", "t");
  table.csv = true;
  table.encoding = "ascii";
  table.fields = {"missing"};
  EXPECT_THAT(outcome_of(Command::dedup, {table}), testing::StartsWith("t:3: the text is not valid ascii"));
}

TEST(Tables, RefuseBadQuotesAndStrayCells) {
  EXPECT_THAT(keys("k,v\na,\"x\ny\"\n\"b\"c,1\n", "k"), AllOf(StartsWith("t:4: "), HasSubstr("--no-quotes")));
  EXPECT_EQ(keys("k,v\n\"b\"c,1\na,1,2\nd,1\n", "k", {.skip_invalid = true}), "d\n");
  EXPECT_EQ(keys("k,v\n\"b\"c,\"\n", "k", {.quotes = false}), "\"b\"c\n");
  // Skipping these would lose rows that look whole.
  EXPECT_THAT(keys("k,v\na,\"1\nb,2\n", "k", {.skip_invalid = true}),
              AllOf(StartsWith("t:2: "), HasSubstr("never closed")));
  EXPECT_THAT(keys("k,v\na,\"1\nb,\"2\"\n", "k", {.skip_invalid = true}), StartsWith("t:2: "));
  EXPECT_THAT(keys("k,v\n1,a\n2x,b\n\"", "k", {.type = KeyType::integer}), StartsWith("t:3: '2x'"));
  EXPECT_THAT(keys("k,v\n\"" + std::string(max_row_bytes + (1 << 20), '\n'), "k"),
              AllOf(StartsWith("t:2: "), HasSubstr("16 MiB"), HasSubstr("--no-quotes")));
}

TEST(Tables, QuoteOnlyWithinALineBetweenTabs) {
  EXPECT_EQ(keys("k\tv\n\"Big Al\" Jones\t1\n\"a\tb\"\t2\n", "k"), "\"Big Al\" Jones\na\tb\n");
  EXPECT_THAT(keys("k\tv\n\"a\nb\"\t1\n", "k"), AllOf(StartsWith("t:2: "), HasSubstr("--quotes")));
  EXPECT_EQ(keys("k\tv\n\"a\nb\"\t1\n", "k", {.quotes = true}), "\"a\nb\"\n");
}

TEST(Tables, SplitAtRunsOfBlanks) {
  EXPECT_EQ(outcome_of(Command::count, {table(" a \t\"b c\r\nd \"b\r\ne\r\n", {2}, ' ')}), "2\t\"b\n");
}

TEST(Tables, KeepCellsApartInAKeyOfSeveral) {
  const std::string_view text = "\"a\tb\",c\na,\"b\tc\"\n\"\"\"a\",b\n,,x\n,b\n";
  EXPECT_EQ(outcome_of(Command::unite, {table(text, {1, 2}, ',')}),
            "\"a\tb\"\tc\na\t\"b\tc\"\n\"a\tb\n\tb\n");
  EXPECT_EQ(outcome_of(Command::keep, {table("1,a,b\n2,b,a\n", {3, 2}), Input::memory("a\tb\n")}), "2,b,a\n");
  EXPECT_THAT(outcome_of(Command::keep, {table("1,a,b\n", {3, 2}), Input::memory("a\n")}),
              HasSubstr("either column"));
  const std::string wide = "a," + std::string(max_row_bytes / 2, 'x');
  EXPECT_THAT(outcome_of(Command::unite, {table(wide, {2, 2})}),
              StartsWith("t:1: the key is longer than 16 MiB"));
}

TEST(Tables, TakeNumbersFromCells) {
  EXPECT_EQ(first_rows({table("id;v\n\"07\";a\n ;b\n7.0;c\n;d\n", {1})}, {.type = KeyType::integer}),
            "id;v\n\"07\";a\n ;b\n;d\n");
  EXPECT_THAT(keys("id2,v\n1,a\n", 1, {.type = KeyType::integer}), HasSubstr("--header"));
}

TEST(Tables, CompareWholeRowsOnlyWithTheirLike) {
  const Input wide = table("a,b\n1,\"x\ny\"\n", {});
  EXPECT_EQ(outcome_of(Command::drop, {wide, table("a,b\n", {}), Input::memory("")}), "1,\"x\ny\"\n");
  for (const Input& other :
       {Input::memory("a\n"), table("a;b\n", {}), table("a,b,c\n", {}), table("a,b\n", {1})})
    EXPECT_THAT(outcome_of(Command::drop, {wide, other}), HasSubstr("--left-field"));
  EXPECT_THAT(outcome_of(Command::drop, {table("Title\na,b\n1,2\n", {}), Input::memory("a\n")}),
              HasSubstr("--left-field"));
  EXPECT_EQ(outcome_of(Command::intersect, {table("\"a\"\n\"b,c\"\n", {}), Input::memory("b,c\na\n")}),
            "a\nb,c\n");
}

TEST(Tables, RefuseStrayCellsInAListThatMeetsAField) {
  const Input rows = table("1,a\n2,b\n3,d\n", {2});
  EXPECT_THAT(outcome_of(Command::drop, {rows, table("a\nb,bounced\nc\n", {})}),
              AllOf(StartsWith("t:2: "), HasSubstr("--right-field")));
  EXPECT_EQ(outcome_of(Command::drop, {rows, table("a\nb,\nc\n", {})}), "3,d\n");
  EXPECT_EQ(outcome_of(Command::intersect, {table("a\nb,x\nc\n", {}), Input::memory("b,x\n")}), "b,x\n");
}

TEST(Tables, MatchTheirOwnTrimmedKeys) {
  const Input rows = table("a ,,x\n,b,x\n,,x\nc,d,x\ne,f,x\n", {1, 2});
  const std::string list = outcome_of(Command::unite, {rows}, {.trim = true});
  EXPECT_EQ(list, "a\t\n\tb\nc\td\ne\tf\n");
  EXPECT_EQ(outcome_of(Command::drop, {rows, Input::memory(list)}, {.trim = true}), ",,x\n");
  EXPECT_EQ(outcome_of(Command::keep, {rows, Input::memory("\tc\td\t \nb\t\n")}, {.trim = true}), "c,d,x\n");
}

TEST(Tables, MeetOnlyAListOfAsManyFields) {
  const auto kept = [](std::string_view list) {
    return outcome_of(Command::keep, {table("a,b,c\n", {1, 2, 3}), Input::memory(list)});
  };
  EXPECT_EQ(kept("a\tb\tc\n"), "a,b,c\n");
  EXPECT_EQ(kept("\"x\ty\"\tb\tc\na\tb\tc\n"), "a,b,c\n");
  EXPECT_THAT(kept("a\tb\n"), testing::HasSubstr("of 2, joined by TAB"));
  EXPECT_THAT(kept("a\tb\tc\td\n"), testing::HasSubstr("of 4, joined by TAB"));
}

TEST(Tables, NeverTakeAMissingNumberForAHeader) {
  EXPECT_THAT(first_rows({Input::memory("#REF!\n")}, {.type = KeyType::integer}),
              testing::HasSubstr("missing value"));
  for (const std::string missing : {"NULL", "-", " NA", "NaN", "\\N", "#N/A", "<NA>", "#REF!", "#SPILL!",
                                    "#NAME?", "########", "undefined", "NaT", "-inf", "--", "e\1\2"}) {
    EXPECT_THAT(outcome_of(Command::keep, {table("1," + missing + "\n3,7\n", {2}), Input::memory("7\n")},
                           {.type = KeyType::integer}),
                StartsWith("t:1: "));
    const std::string list = missing + "\n7\n";
    EXPECT_EQ(first_rows({Input::memory(list)}, {.type = KeyType::integer, .skip_invalid = true}), "7\n");
  }
}

TEST(Tables, BelieveABomOverTheNamedEncoding) {
  using namespace std::string_view_literals;
  for (const std::string_view text : {"\xEF\xBB\xBFk\né\n"sv, "\xFF\xFEk\0\n\0\xE9\0"sv, "k\n\xE9\n"sv}) {
    Input input = table(text, {"k"});
    input.encoding = "cp1252";
    EXPECT_EQ(outcome_of(Command::unite, {input}), "é\n");
  }
}

TEST(Tables, KeepWholeRowsWholeWhateverTheDelimiter) {
  for (const std::string head : {"a;b, c\n", "Title\na;b\n",
                                 "\xEF\xBB\xBF"
                                 "a;b\n"}) {
    const std::string text = head + "1;\"x\ny\"\n2;\"p\ny\"\n";
    EXPECT_EQ(first_rows({table(text, {})}), text);
  }
}

TEST(Tables, MeetAFilterOnlyInTheShapeThatItWasBuiltFrom) {
  const Input rows = table("id,mail\n1,a\n", {});
  std::string of_rows;
  std::string of_cells;
  build_filter({rows}, Output::string(of_rows), {});
  build_filter({rows.keyed_by("mail")}, Output::string(of_cells), {});
  const auto hits = [](const std::string& filter, const std::vector<Input>& inputs) {
    std::string printed;
    return check_filter(Input::memory(filter), inputs, Output::string(printed), Verdict::maybe_present)
        .results;
  };
  EXPECT_EQ(hits(of_rows, {rows}), 2);
  EXPECT_THROW(hits(of_cells, {rows}), BadInput);
  for (const std::string_view other : {"id;mail\n1;a\n", "id,mail,x\n1,a,\n"})
    EXPECT_THROW(hits(of_rows, {table(other, {})}), BadInput);
  EXPECT_THROW(hits(of_rows, {rows.keyed_by("mail")}), BadInput);
  EXPECT_THROW(hits(of_cells, {rows.keyed_by("mail"), table("mail,id\na,1\n", {"mail"})}), BadInput);
}

TEST(Tables, PrintOneHeader) {
  const Input first = table("\xEF\xBB\xBFTitle\n\nk,v\n1,a", {"k"});
  EXPECT_EQ(first_rows({table("", {"k"}), first, table("\"K\",v \n1,b\n2,c\n", {"k"})}),
            "\xEF\xBB\xBFTitle\nk,v\n1,a\n2,c\n");
  for (const std::string_view other : {"v,k\n", "k;v\n", "k, v\n", "k,v,w\n"})
    EXPECT_THAT(first_rows({first, table(other, {"k"})}), AllOf(StartsWith("t:1: "), HasSubstr("differs")));
}

TEST(Tables, FindTheSameHeaderHoweverTheirBytesArrive) {
  std::mt19937_64 random(4);
  constexpr std::array pieces{"k",  "k",  "a",  ",",  ",",    ";",  ", ", "; ",
                              "\t", "\n", "\n", "\r", "\r\n", "\"", "\""};
  int answered = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text;
    for (std::uint64_t left = random() % 24; left > 0; --left) text += pieces[random() % pieces.size()];
    const Input input =
        table(text, std::array<std::vector<Field>, 4>{{{"k"}, {"k", 1}, {2}, {}}}[random() % 4]);
    const std::string whole = first_rows({input}, {.skip_invalid = true});
    answered += whole.starts_with("t:") ? 0 : 1;
    ASSERT_EQ(outcome_of(Command::dedup, {input}, {.skip_invalid = true}, 1 + (random() % 3)), whole)
        << printable(text);
  }
  EXPECT_GT(answered, 1000);
}

// A comment mark, even one that never occurs, sends every row through the splitter.
TEST(Tables, GiveTheSameByTheKernelAsCellByCell) {
  std::mt19937_64 random(4);
  const std::array<std::string, 12> cells{"a",    "b",        "c",         "",  " ",    "\"a\"",
                                          "\"\"", "\"a,\n\"", R"("a""b")", "é", "\xE9", std::string(97, 'x')};
  const std::array<std::string, 8> ends{"\n", "\n", "\n", "\n", "\r\n", "\n\n", "\n \n", "\n\xEF\xBB\xBF"};
  for (int round = 0; round < 200; ++round) {
    std::string text = "k,v,w\n";
    for (std::uint64_t rows = random() % 1000; rows > 0; --rows) {
      for (std::uint64_t more = random() % 4; more > 0; --more) text += cells[random() % cells.size()] + ',';
      text += cells[random() % cells.size()] + ends[random() % ends.size()];
    }
    const std::size_t column = 1 + (random() % 3);
    const auto counted = [&](const std::string& comment) {
      std::string out;
      const std::vector inputs(1 + static_cast<std::size_t>(round % 2), table(text, {column}, ','));
      const InputStats read =
          count(inputs, Output::string(out), {.comment = comment, .skip_invalid = true}).inputs[0];
      return std::tuple(out, read.rows, read.without_key, read.skipped, read.first_skipped);
    };
    ASSERT_EQ(counted(""), counted("#")) << text;
  }
}

// Blocks are framed by one piece of code and split by another, which must agree on any bytes.
TEST(Tables, GiveTheSameWhereverBlocksAreCut) {
  std::mt19937_64 random(3);
  constexpr std::array pieces{"a",  "b",    ",", ",",         ", ",        "\n",  "\r\n",          "\r",
                              "\"", "\"\"", "#", ",\"x\n\",", "\n\"y\"\n", "5\"", "\n\xEF\xBB\xBF"};
  int answered = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string text = std::array{"k,v\n", "k, v\r\n", "k,v\r"}[random() % 3];
    for (std::uint64_t left = random() % 60; left > 0; --left) text += pieces[random() % pieces.size()];
    const Options options{.comment = round % 3 == 0 ? "#" : "", .skip_invalid = round % 4 != 0};
    const std::string whole = first_rows({table(text, {1}, ',')}, options);
    answered += whole.starts_with("t:") ? 0 : 1;
    ASSERT_EQ(outcome_of(Command::dedup, {table(text, {1}, ',')}, options, 1 + (random() % 12)), whole)
        << text;
  }
  EXPECT_GT(answered, 300);
}

}  // namespace
}  // namespace bitsieve::test
