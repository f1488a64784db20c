// The real command, when the system turns against it.
#include <nlohmann/json.hpp>

#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

constexpr std::string_view close_extra_descriptors =
    "for fd in /proc/$$/fd/*; do ((${fd##*/} < 3 || ${fd##*/} == 255)) || eval \"exec ${fd##*/}>&-\"; done\n";

class Hardship : public Shell {
 protected:
  void SetUp() override { ASSERT_EQ(printed("mkdir t; echo old >t/out"), ""); }

  [[nodiscard]] bool can_mount() const { return run("unshare -rm mount -t tmpfs none t").status == 0; }
  /// A command that runs the script with mounts of its own.
  [[nodiscard]] std::string with_own_mounts(const std::string& script) const {
    folder.write("inner", script);
    return "unshare -rm bash -e inner";
  }
  void expect_only_the_old_output() const { EXPECT_EQ(printed("ls -A t; cat t/out"), "out\nold\n"); }
};

TEST_F(Hardship, ASignalWhileSpillingLeavesNothing) {
  for (const auto& [signal, status] :
       {std::pair("INT", "130"), std::pair("TERM", "143"), std::pair("KILL", "137")}) {
    // With job control, as a background job otherwise ignores SIGINT.
    const Outcome outcome = run(std::string("set -m; rm -f f; mkfifo f\n"
                                            "bitsieve dedup f -o t/out --memory 128M --temp-dir t & job=$!\n"
                                            "exec 3>f; bitsieve-generate url 1500000 >&3\n"
                                            "stat -L -c '%F %h' /proc/$job/fd/* | grep -c 'regular file 0'\n"
                                            "kill -") +
                                signal + " $job; sh -c 'exit 0'; trap '' INT; wait $job || echo $?");
    EXPECT_EQ(outcome.out, std::string("2\n") + status + '\n')
        << "the new output and the spill file, nameless";
    expect_only_the_old_output();
  }
}

TEST_F(Hardship, AFullDiskIsNamed) {
  if (!can_mount()) GTEST_SKIP() << "this user can make no mounts";
  ASSERT_EQ(printed("mkdir small; bitsieve-generate url 1500000 >a"), "");
  const std::string mount = "mount -t tmpfs -o size=1m none small; echo old >small/out\n";
  expect_failure(with_own_mounts(mount + "bitsieve dedup a -o t/out --memory 128M --temp-dir small"), 1,
                 "small: cannot write a temporary file: No space left on device; choose another directory");
  expect_only_the_old_output();
  const Outcome outcome =
      run(with_own_mounts(mount + "bitsieve dedup a -o small/out || cat small/*; ls -A small"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("small/out: cannot write: No space left"));
  EXPECT_EQ(outcome.out, "old\nout\n");
}

TEST_F(Hardship, AFewOpenFilesAreEnough) {
  ASSERT_EQ(printed("bitsieve-generate url 1000000 >a; head a >b"), "");
  for (const auto& [command, needed] :
       {std::pair("count --top all a", 6), std::pair("dedup a", 6), std::pair("keep --stats s b a", 7)}) {
    const std::string job = "bitsieve " + std::string(command) + " $(yes b | head -50) -o t/out";
    const std::string expected = printed(job + "; cksum <t/out");
    int limit = 4;
    for (; limit < 16; ++limit) {
      const Outcome outcome =
          run("echo old >t/out; " + std::string(close_extra_descriptors) + "(set -- " + job + "; ulimit -n " +
              std::to_string(limit) + "; exec \"$@\" --memory 128M --temp-dir t)");
      if (outcome.status == 0) break;
      EXPECT_THAT(outcome.err, testing::HasSubstr("Too many open files"));
      expect_only_the_old_output();
    }
    EXPECT_EQ(limit, needed) << command;
    EXPECT_EQ(printed("cksum <t/out"), expected);
  }
}

TEST_F(Hardship, AFewOpenFilesAreNotCalledAnUnknownEncoding) {
  ASSERT_EQ(printed("bitsieve-generate url 1000000 >a; echo x | iconv -t UTF-16 >b"), "");
  expect_failure(
      std::string(close_extra_descriptors) + "ulimit -n 6; exec bitsieve dedup a b -o t/out --memory 128M", 1,
      "ulimit -n");
  expect_only_the_old_output();
}

TEST_F(Hardship, TheDefaultCapIsHalfOfTheCgroups) {
  if (!can_mount()) GTEST_SKIP() << "this user can make no mounts";
  const std::string limit =
      "mount -t tmpfs none /sys/fs/cgroup; mkdir /sys/fs/cgroup/memory\n"
      "echo 300000000 | tee /sys/fs/cgroup/memory{.max,/memory.limit_in_bytes} >/dev/null\n";
  expect_failure(with_own_mounts(limit + "bitsieve bloom build -n 1e9 -o f"), 1, "and has 143M");
  EXPECT_EQ(printed(with_own_mounts(limit + "seq 9000000 | bitsieve dedup -c --stats s --temp-dir t")),
            "9000000\n");
  const auto stats = nlohmann::json::parse(folder.read("s"));
  EXPECT_LE(stats["peak_memory_bytes"], 150'000'000);
  EXPECT_GT(stats["bytes_spilled"], 0);
}

}  // namespace
}  // namespace bitsieve::test
