#include "bitsieve/output.hpp"
#include "engine/io/recycling_writes.hpp"
#include "tests/faults/trap.hpp"
#include "tests/support/file_cache.hpp"
#include "tests/support/folder.hpp"

namespace bitsieve::test {
namespace {

constexpr std::size_t stretch_bytes = std::size_t{4} << 20;

/// Each write finds the earlier ones on the disk, and takes as much of the processor as slow pages would.
void write_slowly(const Output& output) {
  const Trap trap(Call::write, 1, UINT64_MAX, [](int descriptor, std::size_t& bytes) {
    fsync(descriptor);
    const auto end = WriteTime::now().processor + (static_cast<double>(bytes) * RecyclingChoice::slow_byte);
    while (WriteTime::now().processor <= end) {
    }
    return 0;
  });
  Writer writer(output);
  for (int i = 0; i <= RecyclingChoice::evidence; ++i) writer.write(std::string(stretch_bytes, 'x'));
  writer.commit();
}

TEST(SlowWrites, RecycleTheCacheOfAFileAndOfADescriptor) {
  const TestFolder folder;
  folder.write("shared", "x");
  if (!move_to_disk(folder / "shared")) GTEST_SKIP() << "this file system keeps its files in memory";
  write_slowly(Output::file(folder / "named"));
  EXPECT_LT(cached_bytes(folder / "named"), 2 * stretch_bytes);
  const File file(open((folder / "shared").c_str(), O_WRONLY | O_CLOEXEC));
  write_slowly(Output::descriptor(file.descriptor()));
  EXPECT_LT(cached_bytes(folder / "shared"), 2 * stretch_bytes);
}

}  // namespace
}  // namespace bitsieve::test
