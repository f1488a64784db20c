// Files go both ways between bitsieve and CRoaring.
#include <gtest/gtest.h>
#include <roaring/roaring.h>

#include <memory>

#include "bitsieve/bitsieve.hpp"
#include "tests/support/random_sets.hpp"

namespace bitsieve::test {
namespace {

using Values = std::vector<std::uint64_t>;

std::string written_by_croaring(const Values& values, bool wide, bool with_runs) {
  std::string bytes;
  if (wide) {
    const std::unique_ptr<roaring64_bitmap_t, decltype(&roaring64_bitmap_free)> set(roaring64_bitmap_create(),
                                                                                    roaring64_bitmap_free);
    roaring64_bitmap_add_many(set.get(), values.size(), values.data());
    if (with_runs) roaring64_bitmap_run_optimize(set.get());
    bytes.resize(roaring64_bitmap_portable_size_in_bytes(set.get()));
    roaring64_bitmap_portable_serialize(set.get(), bytes.data());
    return bytes;
  }
  const std::unique_ptr<roaring_bitmap_t, decltype(&roaring_bitmap_free)> set(roaring_bitmap_create(),
                                                                              roaring_bitmap_free);
  for (const std::uint64_t value : values) roaring_bitmap_add(set.get(), static_cast<std::uint32_t>(value));
  if (with_runs) roaring_bitmap_run_optimize(set.get());
  bytes.resize(roaring_bitmap_portable_size_in_bytes(set.get()));
  roaring_bitmap_portable_serialize(set.get(), bytes.data());
  return bytes;
}

/// Nullopt if it refuses the bytes.
std::optional<Values> read_by_croaring(const std::string& bytes, bool wide) {
  const char* reason = nullptr;
  if (wide) {
    const std::unique_ptr<roaring64_bitmap_t, decltype(&roaring64_bitmap_free)> set(
        roaring64_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()), roaring64_bitmap_free);
    if (!set || !roaring64_bitmap_internal_validate(set.get(), &reason)) return std::nullopt;
    Values values(roaring64_bitmap_get_cardinality(set.get()));
    roaring64_bitmap_to_uint64_array(set.get(), values.data());
    return values;
  }
  const std::unique_ptr<roaring_bitmap_t, decltype(&roaring_bitmap_free)> set(
      roaring_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()), roaring_bitmap_free);
  if (!set || !roaring_bitmap_internal_validate(set.get(), &reason)) return std::nullopt;
  std::vector<std::uint32_t> values(roaring_bitmap_get_cardinality(set.get()));
  roaring_bitmap_to_uint32_array(set.get(), values.data());
  return Values(values.begin(), values.end());
}

TEST(CRoaring, ReadsOurFilesAndWeReadIts) {
  std::mt19937_64 random(11);
  for (int round = 0; round < 400; ++round) {
    const bool wide = round % 2 == 1;
    const SetFormat format = wide ? SetFormat::roaring64 : SetFormat::roaring;
    const Values values = random_set(random, wide);
    const std::string theirs = written_by_croaring(values, wide, round % 4 < 2);
    const Input input{.source = theirs, .name = "theirs", .format = format};

    Values read;
    unite({input}, Output::callback([&](std::span<const Result> batch) {
            for (const Result& result : batch) read.push_back(result.value);
          }));
    ASSERT_TRUE(read == values) << round;

    std::string ours;
    unite({input}, {.target = &ours, .name = "ours", .format = format});
    ASSERT_TRUE(read_by_croaring(ours, wide) == values) << round;
    ASSERT_TRUE(ours == written_by_croaring(values, wide, true)) << round;
  }
}

}  // namespace
}  // namespace bitsieve::test
