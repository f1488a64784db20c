#include <sstream>

#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

using Examples = Shell;

TEST_F(Examples, TheTourPrintsItsAnswers) {
  EXPECT_EQ(printed("example-tour; cat both.txt"),
            "shared: 1\nonly seen: 3\nonly seen: 4294967295\ntwice: 7\nin both: 2\nmost often: 3 x3\n3\n9\n");
}

// Each `cat` there makes its file from what it is shown to print.
TEST_F(Examples, TheRecipesPrintWhatTheyShow) {
  std::vector<std::pair<std::string, std::string>> steps;
  std::istringstream page(read_file(std::filesystem::path(BITSIEVE_SOURCE_DIR) / "docs/recipes.md"));
  bool in_console = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      steps.emplace_back(line.substr(2), "");
    } else if (in_console) {
      steps.back().second += line + '\n';
    }
  }
  EXPECT_GT(steps.size(), 15);
  for (const auto& [command, shown] : steps) {
    if (command.starts_with("cat ")) folder.write(command.substr(4), shown);
    EXPECT_EQ(printed(command), shown) << command;
  }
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
