#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "tests/support/folder.hpp"

namespace bitsieve::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs the real binary from bash, in a fresh directory.
class Shell : public testing::Test {
 protected:
  [[nodiscard]] Outcome run(const std::string& script) const {
    const TestFolder streams;
    streams.write("script", script);
    setenv("TEST_WORK", folder.path().c_str(), 1);
    setenv("TEST_STREAMS", streams.path().c_str(), 1);
    setenv("BITSIEVE_TEST_BIN", BITSIEVE_BIN_DIR, 0);  // Under an emulator it is set already.
    const int status =
        // NOLINTNEXTLINE(bugprone-command-processor): the tests are scripts.
        std::system(R"(cd "$TEST_WORK" && PATH="$BITSIEVE_TEST_BIN:$PATH" LC_ALL=C bash -e -o pipefail )"
                    R"("$TEST_STREAMS/script" </dev/null >"$TEST_STREAMS/out" 2>"$TEST_STREAMS/err")");
    return {.status = WEXITSTATUS(status), .out = streams.read("out"), .err = streams.read("err")};
  }

  /// What a script prints, which must succeed in silence.
  [[nodiscard]] std::string printed(const std::string& script) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 0) << script;
    EXPECT_EQ(outcome.err, "") << script;
    return outcome.out;
  }

  void expect_failure(const std::string& script, int status, const std::string& message) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, status) << script;
    EXPECT_EQ(outcome.out, "") << script;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message)) << script;
  }

  TestFolder folder;
};

}  // namespace bitsieve::test
