#include <gtest/gtest.h>

#include "tests/fuzz/targets.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

TEST(FuzzCorpus, PassesItsTargets) {
  const std::filesystem::path corpus = BITSIEVE_SOURCE_DIR "/tests/fuzz/corpus";
  for (const fuzz::Target& target : fuzz::targets) {
    std::size_t cases = 0;
    for (const auto& file : std::filesystem::directory_iterator(corpus / target.name)) {
      EXPECT_NO_THROW(target.run(read_file(file))) << file;
      ++cases;
    }
    EXPECT_GT(cases, 0) << target.name;
  }
}

}  // namespace
}  // namespace bitsieve::test
