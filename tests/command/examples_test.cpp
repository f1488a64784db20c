#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

using Examples = Shell;

TEST_F(Examples, TheTourPrintsItsAnswers) {
  EXPECT_EQ(printed("example-tour; cat both.txt"),
            "shared: 1\nonly seen: 3\nonly seen: 4294967295\ntwice: 7\nin both: 2\nmost often: 3 x3\n3\n9\n");
}

}  // namespace
}  // namespace bitsieve::test
