#include <nlohmann/json.hpp>

#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

using testing::HasSubstr;

class Cli : public Shell {
 protected:
  void SetUp() override {
    folder.write("a", "5\n3\n9\n3\n1\n");
    folder.write("b", "9\n4\n3\n");
  }
};

TEST_F(Cli, RunsEachCommand) {
  EXPECT_EQ(printed("bitsieve intersect -t int a b"), "3\n9\n");
  EXPECT_EQ(printed("bitsieve union --type=int -c a b"), "5\n");
  EXPECT_EQ(printed("bitsieve -tint diff a b"), "1\n5\n");
  EXPECT_EQ(printed("for w in once twice 3 2+ 1-2; do bitsieve occurs $w -t int a b | paste -sd,; done"),
            "1,4,5\n9\n3\n3,9\n1,4,5,9\n");
  EXPECT_EQ(printed("bitsieve count -t int a b --top 2 --per-file"), "2\t3\n2\t9\n");
  EXPECT_EQ(printed("bitsieve compare -t int -c a b"), "<\t2\n>\t1\n=\t2\n");
  EXPECT_EQ(printed("bitsieve diff -t int a b --right-header"), "1\n5\n9\n");
}

TEST_F(Cli, GivesEachSideItsOwnSettings) {
  folder.write("t", "k:v\n3:x\n4:y\n");
  folder.write("u", "v;k\n\xE9;4\n");
  EXPECT_EQ(printed("bitsieve keep t a --left-field k -d :"), "k:v\n3:x\n");
  EXPECT_EQ(printed("bitsieve drop t u -f k -d : --right-delimiter ';'"), "k:v\n3:x\n");
  EXPECT_EQ(printed("bitsieve union t u -f v --left-delimiter : --right-encoding latin1"), "x\ny\né\n");
  expect_failure("bitsieve union t u -f v --left-delimiter :", 1, "u:2: the key '\\xe9' is not UTF-8");
}

TEST_F(Cli, AnswersRowsBeforeAPipeEnds) {
  const auto answer = [&](const std::string& job, const std::string& rows) {
    folder.write("rows", rows);
    return printed("rm -f in out; mkfifo in out; bitsieve " + job + R"( <in >out & exec 3>in 4<out
                   cat rows >&3; read -r header <&4; read -r row <&4; echo $row; exec 3>&-; wait)");
  };
  for (const std::string job : {"dedup -f k", "keep - a --left-field k"}) {
    EXPECT_EQ(answer(job, "k,v\n9,x\n"), "9,x\n");
    EXPECT_EQ(answer(job, "k,v,\n9,x,\n"), "9,x,\n");
    EXPECT_EQ(answer(job, "k\n9\nb,\"c\n"), "9\n");
  }
}

TEST_F(Cli, PutsRowsInAFileBeforeAPipeEnds) {
  ASSERT_EQ(printed("seq 100000 >rows; bitsieve union rows -o rows.u32; bitsieve bloom build -q rows -o f"),
            "");
  const auto expect_rows = [&](const std::string& job, const std::string& piped, const std::string& rows) {
    EXPECT_EQ(printed("rm -f in; mkfifo in; : >out; bitsieve " + job + " >out <in & exec 3>in; cat " + piped +
                      " >&3; for _ in $(seq 1200); do grep -qx " + rows +
                      " out && break; sleep 0.05; done\n"
                      "grep -x " +
                      rows + " out; exec 3>&-; wait"),
              rows + "\n")
        << job;
  };
  for (const char* job : {"dedup", "dedup -j 1", "keep - rows", "bloom check f"})
    expect_rows(job, "rows", "100000");
  expect_rows("dedup rows -", "/dev/null", "100000");
  expect_rows("dedup --from u32", "rows.u32", "50000");
}

TEST_F(Cli, PrintsAsMuchToAFileAsToAPipeBeforeItFails) {
  EXPECT_EQ(printed(R"(seq 100000 | gzip | head -c -20 >cut.gz
                       job() { ! bitsieve dedup -j 1 cut.gz 2>/dev/null; }
                       job >out; job | cmp - out; grep -x 50000 out)"),
            "50000\n");
}

TEST_F(Cli, KnowsStoredSetsByTheirNames) {
  folder.write("t", "k,v\n3,x\n4,y\n");
  EXPECT_EQ(printed("bitsieve union a -o s.roaring.gz; bitsieve diff s.roaring.gz t -f k"), "1\n5\n9\n");
  EXPECT_EQ(
      printed(
          "gzip -dc s.roaring.gz | bitsieve union --from roaring -t ipv4 --to text -o x.u32; head -1 x.u32"),
      "0.0.0.1\n");
  for (const std::string keys : {"seq 1 2 9", "seq 900"}) {
    const std::string job = keys + " | bitsieve union --to roaring | bitsieve intersect -c - b";
    expect_failure(job, 1, "is a Roaring set");
    EXPECT_EQ(printed(job + " --left-from roaring"), keys == "seq 900" ? "3\n" : "2\n");
  }
  expect_failure("bitsieve union --from roaring a", 1, "a is no whole roaring file");
}

TEST_F(Cli, TakesFileNamesAsTheyAre) {
  EXPECT_EQ(printed("cp b '[a,b]'; cp a ./-c; bitsieve intersect -t int -- '[a,b]' -c"), "3\n9\n");
  expect_failure(R"(bitsieve union -t int $'no\e[2Jfile')", 1, R"(no\x1b[2Jfile: cannot open)");
}

TEST_F(Cli, ReadsPipesFifosAndPartReadFiles) {
  EXPECT_EQ(printed("mkfifo f; (sleep 0.2; seq 3 >f) & seq 5 | bitsieve diff -t int - f <(echo 5)"), "4\n");
  EXPECT_EQ(
      printed(
          R"((printf '1\r'; sleep 0.2; printf '\n2'; sleep 0.2; printf '3\r\n') | bitsieve union -t int)"),
      "1\n23\n");
  EXPECT_EQ(printed("{ read -r first; bitsieve union -t int; } <a"), "1\n3\n9\n");
}

TEST_F(Cli, RefusesAWrongCall) {
  const std::vector<std::pair<std::string, std::string>> calls{
      {"", "Usage"},
      {"keep a", "at least two"},
      {"dedup a -o x.zip", "does not write"},
      {"union -t int -i a", "only to text"},
      {"union a -f 0", "from 1"},
      {"union a -d ,", "no field"},
      {"drop a b --left-field 1 --right-delimiter ,", "no field"},
      {"union a -f 1 -d ab", "one ASCII character"},
      {"union a -f 1 -d '\"'", "cannot be a quote"},
      {"union a -f 1 --raw", "--raw"},
      {"union a -f 1 --record-end ,", "use -d"},
      {"union a -f 1 -f 2 -t int", "text key"},
      {"diff a b --left-field 1 --left-field 2 --right-field 1", "numbers of fields"},
      {"diff a b -f 1 --left-field 2 --right-field 3", "no input"},
      {"drop a b --left-field 1 --header", "--left-header"},
      {"union a --no-quotes", "a field or a name that ends in .csv"},
      {"union a -f 1 -d space --quotes", "no quoting"},
      {"union a -f 1 --quotes --no-quotes", "contradict"},
      {"dedup a --top 3", "does not apply"},
      {"intersct -t int a b", "did you mean 'intersect'"},
      {"uniq a", "did you mean 'dedup'"},
      {"union a -o x.zstd", "end it in .gz, .zst"},
      {"union a -o x.tar.gz", "promises a format"},
      {"union -t int --memroy 1G a", "did you mean '--memory'"},
      {"count -t int --per a", "unknown option '--per'"},
      {"union -t int -cx a", "unknown option '-x'"},
      {"union -t int a -o", "needs a value"},
      {"union -t int a -o x -o y", "twice"},
      {"union -t int a --count=3", "no value"},
      {"compare -t int a b a", "one operand too many"},
      {"occurs -t int a", "how often"},
      {"occurs 0 -t int a", "from 1"},
      {"union -t int a -j -1", "from 1"},
      {"union -t int a --memory 127M", "128M"},
      {"union -t int a --memory 1Q", "512M"},
      {"union -t int a --isa mmx", "scalar"},
      {"union -t int a --encoding nope", "unknown encoding"},
      {"union -t int a --per-file", "does not apply to union"},
      {"union -t int a --right-header", "there are none"},
      {"union -t int - -", "only once"},
      {"count a -o x.u32.gz", "only for intersect"},
      {"union a -c --to roaring", "without -c"},
      {"dedup a --to u64", "only for intersect"},
      {"bloom build a -o x.roaring", "only for intersect"},
      {"union -t text a -o x.u32", "not text keys"},
      {"union --from u32 a --header", "has no field"},
      {"union --from u32 a --raw", "only to text"},
      {"union --from csv a", "roaring64"},
      {"union a b --left-from csv", "--left-from must"},
      {"union a b --right-delimiter ab", "--right-delimiter needs"},
      {"union a b --left-field 0", "--left-field needs"},
      {"union a b -f 0", " --field needs"},
      {"bloom check a b --kind classic", "only --kind parquet"},
      {"--generate csh", "zsh"},
      {"union -t int a --stats a", "overwrite"},
      {"union -t int a -o x --stats ./x", "overwrite"},
  };
  for (const auto& [call, message] : calls) expect_failure("bitsieve " + call, 2, message);
  EXPECT_THAT(folder.names(), testing::ElementsAre("a", "b"));
}

TEST_F(Cli, AcceptsSizesAsPeopleTypeThem) {
  EXPECT_EQ(
      printed(
          "for m in 128M 0.5g 1.5GiB '2 GB' 134217728; do bitsieve union -ct int a --memory \"$m\"; done"),
      "4\n4\n4\n4\n4\n");
}

TEST_F(Cli, AFailureLeavesTheOutputAsItWas) {
  expect_failure("echo 2x >>a; bitsieve union -t int a -o b", 1, "a:6: '2x'");
  expect_failure("ulimit -f 8; seq 90000 | bitsieve union -t int -o b", 1, "b: cannot write");
  EXPECT_EQ(folder.read("b"), "9\n4\n3\n");
  EXPECT_THAT(folder.names(), testing::ElementsAre("a", "b"));
}

TEST_F(Cli, ReportsWhatCannotBeReadOrWritten) {
  expect_failure("bitsieve union -t int a >/dev/full", 1, "No space left");
  expect_failure("bitsieve union -t int a >>a", 1, "also the output");
  expect_failure("bitsieve union -t int a -o /dev/stdout >>a", 1, "also the output");
  expect_failure("bitsieve union -t int .", 1, "directory");
  expect_failure("bitsieve union -t int a -o nowhere/x", 1, "nowhere/x");
  expect_failure("bitsieve union -t int a --temp-dir nowhere", 1, "--temp-dir");
  expect_failure("bitsieve union -t int a >&-", 1, "standard output");
  expect_failure("bitsieve union -t int -o x <&-", 1, "standard input");
}

TEST_F(Cli, WritesDevicesAndFifosInPlace) {
  EXPECT_EQ(printed("mkfifo f; bitsieve union -t int b -o f & cat f; wait; test -p f"), "3\n4\n9\n");
  EXPECT_EQ(printed("echo old >log; bitsieve union -ct int b -o /dev/stdout >>log; cat log"), "old\n3\n");
  EXPECT_EQ(printed("seq 900000 | bitsieve union -t int | head -1"), "1\n");
}

TEST_F(Cli, SharesADescriptorsOffsetWithOtherWriters) {
  EXPECT_EQ(printed("{ echo x; bitsieve union -ct int b -o /dev/stdout; echo y; } >log; cat log"),
            "x\n3\ny\n");
  EXPECT_EQ(printed("{ bitsieve union -ct int b -o /dev/fd/7; echo y >&7; } 7>log; cat log"), "3\ny\n");
}

TEST_F(Cli, NeverTakesAFileOfItsOwnForAClosedDescriptor) {
  ASSERT_EQ(printed("ln -s /dev/fd/3 link"), "");
  for (const std::string call :
       {"union b -o /dev/fd/3 --stats s", "drop a /dev/fd/3 --stats s", "dedup a -o link --stats s",
        "bloom plan -n 9 --plot /dev/fd/3 -o s", "bloom check /dev/fd/3 a --stats s"})
    expect_failure("bitsieve " + call + " 3>&-", 1, "descriptor is not open");
  expect_failure("bitsieve drop a /dev/stdin <&-", 1, "descriptor is not open");
  expect_failure("bitsieve union a -o /dev/stdout >&-", 1, "descriptor is not open");
}

TEST_F(Cli, WaitsForASlowPipesHeaderUnlessItsRowsAreAwaited) {
  folder.write("t", "id,mail\n1,a\n");
  for (const std::string call : {"drop t -", "union -", "dedup -o out", "dedup -c"}) {
    expect_failure(R"({ printf 'Mail\nDec\n'; sleep 0.2; cat t; } | bitsieve )" + call + " -f mail", 1,
                   "could be the header");
  }
}

TEST_F(Cli, TakesALinksFormatFromItsTarget) {
  for (const std::string target : {"set.u32", "set.roaring", "set.u64.gz"}) {
    EXPECT_EQ(printed("t=" + target + R"(; ln -sf $t ids.latest; ln -sf ids.latest current
                      bitsieve union -t int b -o $t; echo 1 | bitsieve union current - -o current; bitsieve union $t)"),
              "1\n3\n4\n9\n");
  }
  EXPECT_EQ(printed("ln -s blob l.u32; ln -s l.u32 l; bitsieve union b -o l; wc -c <blob"), "12\n");
  EXPECT_EQ(printed("ln -s t.csv.gz t.zst; echo '\"x\"' | bitsieve dedup -o t.zst; zcat t.csv.gz; bitsieve "
                    "union t.zst"),
            "\"x\"\nx\n");
  expect_failure("ln -s loop loop; bitsieve union b -o loop", 1, "symbolic links");
}

TEST_F(Cli, AppendsWithoutFillingAFilesHoles) {
  EXPECT_EQ(
      printed("seq 300000 >n; truncate -s 9M ours plain; bitsieve union -t int n >>ours; cat n >>plain\n"
              "cmp ours plain; echo $(($(stat -c %b ours) - $(stat -c %b plain) < 100))"),
      "1\n");
}

TEST_F(Cli, DoesNotCallAJobFailedOnceItsFileIsInPlace) {
  const Outcome outcome = run("bitsieve union -ct int b -o out --stats /dev/full; cat out");
  EXPECT_EQ(outcome.out, "3\n");
  EXPECT_THAT(outcome.err, HasSubstr("the job is done, but its figures are lost: /dev/full"));
  EXPECT_EQ(run("bitsieve union b --stats /dev/full").status, 1);
}

TEST_F(Cli, WritesStatsAndSaysWhatItSkipped) {
  folder.write("odd \"\xFF", "1\n1x\n2\n");
  const Outcome outcome = run("bitsieve union -qt int --skip-invalid a odd* --stats s.json");
  EXPECT_THAT(outcome.err, HasSubstr("skipped 1 invalid row, the first at odd \"\\xff:2:"));
  const auto stats = nlohmann::json::parse(folder.read("s.json"));
  EXPECT_EQ(stats["inputs"][1]["name"], "odd \"\xEF\xBF\xBD");
  EXPECT_EQ(stats["inputs"][1]["rows_read"], 3);
  EXPECT_EQ(stats["inputs"][1]["rows_skipped"], 1);
  EXPECT_EQ(stats["results"], 5);
  EXPECT_EQ(stats["bytes_spilled"], 0);
  EXPECT_THAT(run("(seq 900000; echo 1x) | bitsieve union -t int --skip-invalid | head -1").err,
              HasSubstr("skipped 1"));
  EXPECT_THAT(printed("echo No such file | bitsieve union -t int --stats -"),
              HasSubstr(R"("header": "No such file")"));
}

TEST_F(Cli, ShowsProgressAndATallyOnlyOnATerminal) {
  const std::string shown = printed("script -qec '(echo 1; sleep 3) | bitsieve union -t int -o x' /dev/null");
  EXPECT_THAT(shown, testing::AllOf(HasSubstr("s, 1 row, "), HasSubstr("1 result from 1 row")));
  EXPECT_EQ(printed("script -qec 'bitsieve union -qt int a -o x' /dev/null"), "");
}

TEST_F(Cli, NamesItsInstructionSet) {
  EXPECT_THAT(printed("BITSIEVE_ISA=scalar bitsieve --version"), HasSubstr("scalar"));
  expect_failure("BITSIEVE_ISA=mmx bitsieve union -t int a", 2, "BITSIEVE_ISA");
}

TEST_F(Cli, TheExamplesInItsHelpRun) {
  const std::string script = R"(
    mkdir history
    for f in {a,b,monday,tuesday,today,ids,values,before,after,history/1}.txt; do cp a $f; done
    for f in day{1,2}.txt access.log; do echo 192.0.2.1 >$f; done
    printf 'id,email\n1,a@example.org\n' >customers.csv
    gzip <a >urls.txt.gz
    echo a@example.org | tee emails.txt optout.txt >signups.txt
    for command in '' intersect union diff occurs count compare dedup keep drop bloom 'bloom '{build,check,add,remove,merge,info,plan}; do
      bitsieve $command --help | sed -n '/^Examples:/,/^$/p' | tail -n +2 >examples
      grep -q bitsieve examples
      bash -e -o pipefail examples >/dev/null
    done)";
  EXPECT_EQ(printed(script), "");
}

}  // namespace
}  // namespace bitsieve::test
