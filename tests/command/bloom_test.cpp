#include <nlohmann/json.hpp>

#include "bitsieve/bitsieve.hpp"
#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class Bloom : public Shell {
 protected:
  [[nodiscard]] nlohmann::json info(const std::string& name) const {
    return nlohmann::json::parse(printed("bitsieve bloom info --json " + name));
  }
};

TEST_F(Bloom, CheckPrintsRowsWithTheirOwnBytes) {
  folder.write("keys", "\xEF\xBB\xBFred\r\n \nbl\0ue"s);
  ASSERT_EQ(printed("bitsieve bloom build keys -p 1e-9 -o f"), "");
  const auto check = [&](const std::string& rows, const std::string& options = "") {
    folder.write("rows", rows);
    return printed("bitsieve bloom check f rows " + options);
  };
  EXPECT_EQ(check("red\r\nbl\0ue\n\nbl\nred"s), "red\r\nbl\0ue\nred\n"s);
  EXPECT_EQ(check("red\rx\rred\r\nred\r"), "red\rred\r\nred\r");
  EXPECT_EQ(check("red\n\n red\nx\ry\n", "--absent"), " red\nx\ry\n");
  EXPECT_EQ(check("x,red,red\n", "--record-end ,"), "red\nred\n");
  EXPECT_EQ(check("red\nx\nred\n", "-c"), "2\n");
  EXPECT_EQ(check("red\nred\r", "--absent"), "red\r\n");
  EXPECT_EQ(printed("echo 1 | bitsieve bloom build -t int -o n; echo foo | bitsieve bloom check n"), "");
}

TEST_F(Bloom, RemembersHowManyFieldsMakeAKey) {
  ASSERT_EQ(printed("echo a,b,c >t; echo z >z; bitsieve bloom build t -f 1 -f 2 -o two\n"
                    "bitsieve bloom build t -f 1 -f 2 -f 3 -o three; bitsieve bloom build z -o plain"),
            "");
  EXPECT_EQ(printed(R"(printf 'x\ty\n' | bitsieve bloom add two; bitsieve bloom check two t -f 1 -f 2)"),
            "a,b,c\n");
  expect_failure("bitsieve bloom check --absent two t -f 1", 1, "made of 2 fields");
  expect_failure("bitsieve bloom add three t -f 1 -f 2", 1, "made of 3 fields");
  expect_failure("bitsieve bloom check --absent two z", 1, "has no TAB");
  expect_failure("bitsieve bloom merge two two -o m; bitsieve bloom check m z", 1, "has no TAB");
  expect_failure("bitsieve bloom merge two plain -o m", 1, "number of fields in a key (2 and 1)");
  expect_failure("bitsieve bloom add plain t -f 1 -f 2", 1, "made of 1 field,");
  expect_failure("bitsieve bloom build t -f 1 -o one; bitsieve bloom check --absent one t -f 2 -f 1", 1,
                 "made of 1 field,");
  expect_failure(R"(printf 'a\tb\n' | bitsieve bloom check --absent three)", 1, "made of 3 fields");
  EXPECT_EQ(printed("echo a | bitsieve bloom build -o - | cmp - one"), "");
}

TEST_F(Bloom, TakesAnyNumberOfFieldsAfterAListWithTabs) {
  ASSERT_EQ(printed(R"(echo a,b,c >t; printf 'a\tb\n' >joined; echo z | bitsieve bloom build -n 9 -o plain
                       bitsieve bloom build joined --like plain -o built; cp plain added; bitsieve bloom add added joined
                       bitsieve bloom merge plain built -o m1; bitsieve bloom merge built plain -o m2; cmp m1 m2; cmp m1 added
                       echo y | bitsieve bloom add added)"),
            "");
  ASSERT_EQ(
      printed(
          R"({ printf 'pair\n\n'; sleep 0.1; cat joined; } | bitsieve bloom build --header --like plain -o headed; cmp headed built
                       echo x,y | bitsieve bloom build -f 1 -f 2 --like plain -o two; bitsieve bloom merge two built -o m3)"),
      "");
  for (const std::string filter : {"built", "added", "m1", "m3"})
    EXPECT_EQ(printed("bitsieve bloom check -f 1 -f 2 " + filter + " t"), "a,b,c\n");
  auto merged = BloomFilter<std::string>::load(folder / "built");
  merged |= BloomFilter<std::string>::load(folder / "plain");
  EXPECT_TRUE(merged == BloomFilter<std::string>::load(folder / "m1"));
}

TEST_F(Bloom, TakesItsModelsFieldsForAList) {
  EXPECT_EQ(
      printed(R"(printf 'a,b\nx,\n,x\n' >t; head -1 t | bitsieve bloom build --trim -n 99 -f 1 -f 2 -o two
                       printf 'x\t\n' | bitsieve bloom build --like two -o like; bitsieve bloom merge like two -o m
                       bitsieve bloom check m t -f 1 -f 2)"),
      "a,b\nx,\n");
  expect_failure("echo z | bitsieve bloom build --like two -o like", 1, "has no TAB");
  expect_failure(
      R"(printf 'a\tb\n' | bitsieve bloom build --trim -n 99 -o any; bitsieve bloom merge any two -o m)", 1,
      "number of fields");
}

TEST_F(Bloom, ChangesOnlyAFileThatItCanReplace) {
  expect_failure(
      "echo a | bitsieve bloom build -n 9 -o f; cp f old; echo b | bitsieve bloom add /dev/fd/3 3>>f", 2,
      "cannot be replaced");
  EXPECT_EQ(folder.read("f"), folder.read("old"));
}

TEST_F(Bloom, FindsATrimmedKeyWhoseOuterFieldIsEmpty) {
  folder.write("t", "x ,\n, y\n");
  folder.write("list", "x\t\n\ty\n");
  ASSERT_EQ(
      printed(
          "bitsieve bloom build --trim t -f 1 -f 2 -o of-table; bitsieve bloom build --trim list -o of-list"),
      "");
  for (const std::string filter : {"of-table", "of-list"}) {
    EXPECT_EQ(
        printed("f=" + filter + "; bitsieve bloom check -c $f list; bitsieve bloom check -c $f t -f 1 -f 2"),
        "2\n2\n");
    EXPECT_TRUE(BloomFilter<std::string>::load(folder / filter).may_contain("x\t"));
  }
  EXPECT_EQ(printed("bitsieve bloom build --trim --kind parquet t -f 1 -f 2 -o p; bitsieve bloom check -c "
                    "--trim --kind parquet p list"),
            "2\n");
  for (const std::string making :
       {"$build t -f 1 -f 2", "$build -n 9 t -f 1 -f 2", "$build; bitsieve bloom add c t -f 1 -f 2"}) {
    EXPECT_EQ(
        printed(R"(printf 'x,\n,x\n' >t; build='bitsieve bloom build --trim --kind counting -o c'; )" +
                making + R"(; printf '\tx\n' | bitsieve bloom remove c; bitsieve bloom check c t -f 1 -f 2)"),
        "x,\n");
  }
}

TEST_F(Bloom, RefusesAnImpossibleFilterBeforeReading) {
  expect_failure("echo 1 2 | bitsieve bloom build -t ipv4 --kind parquet -o f", 2, "no type for addresses");
  expect_failure("echo 1 2 | bitsieve bloom build -t int --bits 1e12 --memory 1G -o f", 1, "needs --memory");
}

TEST_F(Bloom, KeepsTextOutOfABinaryResult) {
  for (const std::string call :
       {"bloom build -o - --stats -", "union --to u32 --stats /dev/fd/1 | cat", "bloom plan -n 9 --plot -"})
    expect_failure("bitsieve " + call, 2, "standard output");
  EXPECT_THAT(printed("bitsieve bloom plan -n 9 --plot - -o table"), testing::EndsWith("</svg>\n"));
}

TEST_F(Bloom, KeepsWholeCsvRowsApartFromOtherKeys) {
  ASSERT_EQ(
      printed("seq 2 >a; echo 1,2 >t.csv; bitsieve bloom build a -o f; bitsieve bloom build t.csv -o rows"),
      "");
  expect_failure("bitsieve bloom merge f rows -o m", 1, "whole CSV rows");
  EXPECT_THROW(Filter::load(folder / "rows") |= Filter::load(folder / "f"), BadArgument);
  EXPECT_EQ(printed("bitsieve bloom build -o none; bitsieve bloom merge none rows none -o m; bitsieve bloom "
                    "check m t.csv"),
            "1,2\n");
  EXPECT_EQ(
      printed("bitsieve bloom build --kind parquet t.csv -o p; bitsieve bloom check --kind parquet p t.csv"),
      "1,2\n");
  EXPECT_EQ(printed("bitsieve bloom build --kind counting t.csv -o c; bitsieve bloom remove c t.csv\n"
                    "bitsieve bloom add c a; bitsieve bloom check c a"),
            "1\n2\n");
  static_assert(!std::constructible_from<ParquetBloomFilter<std::string>, FilterSize, TextMatching>);
}

TEST_F(Bloom, ReportsMindTheirOutputs) {
  EXPECT_EQ(
      printed("echo old >p.svg; ! bitsieve bloom plan -n 9 --plot p.svg -o no/x 2>/dev/null; cat p.svg"),
      "old\n");
  expect_failure("bitsieve bloom build -o f; bitsieve bloom info f -o x.u32", 2, "promises a stored set");
  expect_failure("bitsieve bloom plan -n 9 -o x.xlsx", 2, "promises a format");
}

TEST_F(Bloom, CheckKeepsTheOrderOfManyRows) {
  EXPECT_EQ(printed("seq -500000 3 500000 >k; bitsieve bloom build -t int k -p 1e-12 -o f\n"
                    "(echo id; seq -500000 500000) | sed 's/$/\\r/' >rows\n"
                    "bitsieve bloom check f rows | cmp - <((echo id; cat k) | sed 's/$/\\r/')\n"
                    "tr -d '\\n' <rows | sed 's/0\\r/0\\r\\n/g' >mixed\n"
                    "bitsieve bloom build -t int -o none </dev/null; bitsieve bloom check --absent none "
                    "mixed | cmp - mixed"),
            "");
}

TEST_F(Bloom, CheckKeepsRowsWithoutAKeyInTheirPlaces) {
  for (const std::string type : {"text", "int"}) {
    EXPECT_EQ(printed("seq 0 3 200000 | bitsieve bloom build -p 1e-12 -o f -t " + type + R"(
                       (echo n,k; seq 200000 | awk '{print $1 "," ($1 % 7 ? $1 : "")}') >rows
                       bitsieve bloom check f rows -f k | cmp - <(awk -F, 'NR == 1 || $1 % 7 && !($1 % 3)' rows)
                       bitsieve bloom check f rows -f k --absent | cmp - <(awk -F, '!($1 % 7) || $1 % 3' rows))"),
              "");
  }
}

TEST_F(Bloom, AnswersAPipeAsItGoes) {
  for (const std::string threads : {"1", "2"}) {
    EXPECT_EQ(printed("echo a | bitsieve bloom build -o f; coproc bitsieve bloom check f -j " + threads +
                      "\nfor i in 1 2; do echo a >&${COPROC[1]}; read -r -t 20 answer <&${COPROC[0]}; echo "
                      "$answer; done"),
              "a\na\n");
  }
}

TEST_F(Bloom, AnswersTheFirstShortRecordOfAPipe) {
  EXPECT_EQ(printed("echo a | bitsieve bloom build -o f; coproc bitsieve bloom check f --record-end ,\n"
                    "printf a, >&${COPROC[1]}; read -r -t 20 answer <&${COPROC[0]}; echo $answer"),
            "a\n");
}

TEST_F(Bloom, EveryWayToBuildGivesTheLibrarysBytes) {
  std::vector<std::string> keys(400'000);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = std::to_string(i + 1);
  const auto check = [&](auto filter) {
    filter.insert_many(keys);
    filter.save(folder / "expected");
    const std::string build =
        "bitsieve bloom build -p 1e-6 --kind " + std::string(name_of(filter.shape().kind));
    EXPECT_EQ(
        printed(
            "(seq 400000; seq 1000) >k; for options in '' '-n 4e5' '-n 400000 -j 1 --isa scalar'; do\n" +
            build +
            " $options -o - <k | cmp - expected; done\n"
            "seq 1000 | bitsieve bloom build --like expected -o a; seq 1001 200000 | bitsieve bloom add a\n"
            "seq 200001 400000 | bitsieve bloom build --like a -o b; bitsieve bloom merge a b -o a; cmp a "
            "expected"),
        "");
  };
  check(BloomFilter<std::string>({.capacity = keys.size(), .rate = 1e-6}));
  check(ClassicBloomFilter<std::string>({.capacity = keys.size(), .rate = 1e-6}));
  check(CountingBloomFilter<std::string>({.capacity = keys.size(), .rate = 1e-6}));
}

TEST_F(Bloom, RemovesEachDistinctKeyOnce) {
  EXPECT_EQ(printed("seq 500 | bitsieve bloom build --kind counting -p 1e-9 -o f; cp f old\n"
                    "(seq 501 900; seq 501 900) | bitsieve bloom add f; (seq 501 900; seq 600 700) | "
                    "bitsieve bloom remove f; cmp f old"),
            "");
  expect_failure("(echo 1; echo; echo zebra) | bitsieve bloom remove f", 1,
                 ":3: 'zebra' is not in the filter");
  EXPECT_EQ(folder.read("f"), folder.read("old"));
}

TEST_F(Bloom, NamesACapacityThatSuffices) {
  for (const std::string keys : {"1700", "8000", "300000"}) {
    const Outcome outcome =
        run("n=" + keys +
            "; seq 100 | bitsieve bloom build -o f; cp f old; (seq $n; seq $n) | bitsieve bloom add f");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(folder.read("f"), folder.read("old"));
    const double needed = std::stod(outcome.err.substr(outcome.err.rfind(' ')));
    EXPECT_THAT(needed / std::stod(keys), testing::AllOf(testing::Ge(1), testing::Le(1.7))) << outcome.err;
  }
}

TEST_F(Bloom, AFixedSizePromisesTheRateThatItHas) {
  ASSERT_EQ(printed("seq 9000 | bitsieve bloom build --kind classic --bits 30011 --hashes 2 -n 1000 -o f"),
            "");
  const nlohmann::json filter = info("f");
  EXPECT_EQ(filter["bits"], 30011);
  EXPECT_EQ(filter["hashes"], 2);
  EXPECT_EQ(filter["capacity"], 9000);
  EXPECT_NEAR(filter["promised_rate"].get<double>(), filter["present_rate"].get<double>(), 0.02);
  EXPECT_NEAR(filter["present_rate"].get<double>(), 0.203, 0.01);
  EXPECT_NEAR(filter["estimated_keys"].get<double>(), 9000, 200);
}

TEST_F(Bloom, ATinyOrLooseFilterStillCannotBeFilledUp) {
  expect_failure("seq 10 | bitsieve bloom build --bits 2000 -o f; seq 1000 | bitsieve bloom add f", 1,
                 "capacity");
  EXPECT_LE(info("f")["promised_rate"].get<double>(), 0.01);
  expect_failure("seq 100000 | bitsieve bloom build -n 1000 -p 0.5 -o g", 1, "capacity");
}

TEST_F(Bloom, AMergeNamesACapacityThatSuffices) {
  const Outcome outcome =
      run("for i in 1 2 3 4; do seq ${i}000001 ${i}125000 | bitsieve bloom build -n 1e5 -p 0.1 -o $i; done\n"
          "bitsieve bloom merge 1 2 3 4 -o m");
  EXPECT_THAT(std::stod(outcome.err.substr(outcome.err.rfind(' '))),
              testing::AllOf(testing::Ge(500'000), testing::Le(600'000)));
}

TEST_F(Bloom, ABuildWaitsForAChangeUnderWay) {
  // Opening the FIFO for writing returns only once the add, with its lock, has opened it for reading.
  EXPECT_EQ(
      printed("mkfifo slow; echo old | bitsieve bloom build -o f; bitsieve bloom add f slow & exec 3>slow\n"
              "(exec 3>&-; echo new | bitsieve bloom build -o f) & sleep 0.3; exec 3>&-; wait\n"
              "printf 'old\\nnew\\n' | bitsieve bloom check f"),
      "new\n");
}

TEST_F(Bloom, ChangesAtOnceAllTakeEffect) {
  EXPECT_EQ(
      printed(
          "bitsieve bloom build -n 100000 -o f </dev/null\n"
          "for i in 0 1 2 3 4 5; do (seq ${i}0001 ${i}9999; sleep 0.1) | bitsieve bloom add f & done; wait\n"
          "for i in 0 1 2 3 4 5; do seq ${i}0001 ${i}9999; done | bitsieve bloom check --absent -c f"),
      "0\n");
}

TEST_F(Bloom, RefusesWhatDoesNotFit) {
  ASSERT_EQ(printed("seq 9 >k; bitsieve bloom build k -o f; bitsieve bloom build -t int -n 5000 k -o g; head "
                    "-c 100 f >short"),
            "");
  expect_failure("bitsieve bloom merge f g -o m", 1, "key type (text and int), size in bits");
  expect_failure("bitsieve bloom check short k", 1, "short: the filter is damaged: it is cut short");
  expect_failure("bitsieve bloom add k f", 1, "k is not a filter");
  expect_failure("bitsieve bloom check f g", 1, "g is a Bloom filter");
  expect_failure("bitsieve bloom remove f k", 2, "--kind counting");
  expect_failure("bitsieve bloom build k -n 1e9 --memory 1G -o m", 1, "--memory 1312M");
  for (const std::string call : {"",
                                 "biuld k",
                                 "build k",
                                 "build k -o m -p 1",
                                 "build k -o m -c",
                                 "build k -o m --like f -n 9",
                                 "build k -o m --hashes 3",
                                 "build k -o m -n 100.000",
                                 "check -t int f k",
                                 "check - -",
                                 "add f k -o m",
                                 "add f k -p 0.1",
                                 "info f -o f",
                                 "check f k -o f",
                                 "plan -n 9 --plot p.png",
                                 "plan -n 9 --plot p.svg -o p.svg",
                                 "add f k --stats f",
                                 "merge f -o m",
                                 "plan",
                                 "plan -n 9 k"}) {
    expect_failure("bitsieve bloom " + call, 2, "--help");
  }
  EXPECT_THAT(folder.names(), testing::ElementsAre("f", "g", "k", "short"));
}

TEST_F(Bloom, PlansWithoutAllocating) {
  const auto plans = nlohmann::json::parse(
      printed("ulimit -v 1000000; bitsieve bloom plan -n 1e12 -p 0.1% --json --plot p.svg"));
  ASSERT_EQ(plans.size(), 3);
  EXPECT_EQ(plans[1]["kind"], "classic");
  EXPECT_EQ(plans[1]["hashes"], 10);
  EXPECT_NEAR(plans[1]["bits"].get<double>(), 14.38e12, 0.01e12);
  EXPECT_THAT(folder.read("p.svg"),
              testing::AllOf(HasSubstr("1.92 TiB, 8 hashes"), testing::EndsWith("</svg>\n")));
}

}  // namespace
}  // namespace bitsieve::test
