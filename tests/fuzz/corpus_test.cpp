#include <gtest/gtest.h>

#include <random>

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

TEST(FuzzCorpus, RandomTablesPassTheirTarget) {
  constexpr std::array<std::string_view, 14> pieces{
      "a", "b", "7", " ", ",", ",", "\t", "\n", "\n", "\r\n", R"("")", R"("a,b")", "\"\n\"", "\xEF\xBB\xBF"};
  std::mt19937_64 random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  for (int round = 0; round < 400; ++round) {
    std::string bytes;
    while (bytes.size() < 3) bytes += static_cast<char>(random());
    bytes += round % 2 == 0 ? "j,k,l,m,n\n" : "j\tk\tl\tm\tn\n";
    for (std::uint64_t left = random() % 80; left > 0; --left) bytes += pieces[random() % pieces.size()];
    EXPECT_NO_THROW(fuzz::tables(bytes)) << testing::PrintToString(bytes);
  }
}

}  // namespace
}  // namespace bitsieve::test
