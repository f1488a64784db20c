#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

using Examples = Shell;

TEST_F(Examples, TheTourPrintsItsAnswers) {
  EXPECT_EQ(printed("example-tour; cat both.txt"),
            "shared: 1\nonly seen: 3\nonly seen: 4294967295\ntwice: 7\nin both: 2\nmost often: 3 x3\n3\n9\n");
}

TEST_F(Examples, TheGuardSparesMostQueriesAndChangesNoAnswer) {
  EXPECT_THAT(printed("example-database_guard"),
              testing::ContainsRegex("queries avoided: 89[0-9]{3} of 100000\nthe answers are the same\n"));
  EXPECT_THAT(folder.read("users.db"), testing::StartsWith("SQLite format 3"));
}

TEST_F(Examples, TheSchedulerTakesTheMostUrgentTaskFirst) {
  EXPECT_EQ(printed("example-scheduler"),
            "serve a page\nhandle an interrupt\nserve another page\nrotate the logs\n");
}

}  // namespace
}  // namespace bitsieve::test
