// Roaring sets and filter files.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bitsieve/bitsieve.hpp"
#include "tests/fuzz/targets.hpp"

namespace bitsieve::fuzz {
namespace {

/// Else hardly a change would get past them.
void mend_checksums(std::string& file) {
  constexpr std::size_t header_bytes = 64;
  if (file.size() < header_bytes) return;
  const auto put = [&](std::size_t offset, std::uint64_t sum) {
    std::memcpy(&file[offset], &sum, sizeof sum);
  };
  put(48, XXH3_64bits(&file[header_bytes], file.size() - header_bytes));
  put(56, XXH3_64bits(file.data(), 56));
}

/// A filter without keys may take any kind, so it is saved without a word on their cells.
std::string as_saved_again(std::string file) {
  constexpr std::size_t flags_offset = 14;
  constexpr std::size_t cells_offset = 18;
  constexpr std::size_t cells_bytes = 6;
  constexpr std::size_t words_offset = 64;
  constexpr int whole_rows = 4;
  if (file.find_first_not_of('\0', words_offset) != std::string::npos) return file;
  file[flags_offset] = static_cast<char>(file[flags_offset] & ~whole_rows);
  file.replace(cells_offset, cells_bytes, cells_bytes, '\0');
  mend_checksums(file);
  return file;
}

}  // namespace

void roaring_sets(std::string_view bytes) {
  const unsigned choice = take_choice(bytes);
  const SetFormat format = choice % 2 == 0 ? SetFormat::roaring : SetFormat::roaring64;
  const std::size_t block_bytes = std::size_t{16} << (choice / 2 % 12);
  const auto stored = [=](std::string_view file) {
    return Input{.source = file, .name = "set", .format = format};
  };
  const Result smallest = result_of(Command::unite, {stored(bytes)}, {}, block_bytes, format);
  if (smallest.failed) return;

  // Against a set of arrays, runs and a bitset, which combines with it in place; and else through the sweep.
  static const std::string other = [] {
    Bitmap bitmap(1 << 20);
    for (std::uint64_t value = 0; value < 400'000;
         value += value < 20'000 || value / 1000 == 70 ? 1 + (value % 3) : 97)
      bitmap.set(value);
    std::string file;
    bitmap.save(Output::string(file));
    return file;
  }();
  const Input fixed{.source = other, .name = "other", .format = SetFormat::roaring};
  const Input nothing = Input::memory("");
  const bool intersects = choice < 128;
  const Options in_both{.per_file = intersects, .threads = 1};
  std::string expected;
  occurs(Times::at_least(intersects ? 2 : 1), {fixed, nothing, stored(smallest.text)},
         {.target = &expected, .name = "out", .format = format}, in_both);
  const std::vector both =
      choice % 8 < 4 ? std::vector{stored(bytes), fixed} : std::vector{fixed, stored(bytes)};
  expect_equal(
      result_of(intersects ? Command::intersect : Command::unite, both, {}, block_bytes, format).text,
      expected);

  const Result saved = on_each_back_end([&](std::size_t, std::string& written) {
    Bitmap::load(stored(bytes), 1 << 20).save(Output{.target = &written, .name = "out", .format = format});
  });
  if (!saved.failed || !saved.text.contains("where none may be above"))
    expect_equal(saved.text, smallest.text);
}

void filters(std::string_view bytes) {
  const unsigned choice = take_choice(bytes) % 4;
  const bool is_parquet = choice == 1;
  std::string file(bytes);
  if (choice > 1) mend_checksums(file);
  const Input input = Input::memory(file);
  const Options options{.skip_invalid = true, .memory = Options::min_memory, .threads = 1};
  const std::vector keys{Input::memory("1\n-20\n300\n10.0.0.1\n Text \n")};
  on_each_back_end([&](std::size_t, std::string& written) {
    const Filter filter =
        is_parquet ? Filter::load_parquet(input, KeyType::text) : load_filter(input, options);
    Filter doubled = filter;
    doubled |= filter;
    written = std::to_string(filter.estimated_keys());
    expect_equal(std::to_string(doubled.estimated_keys()), written);
    (is_parquet ? check_parquet_filter : check_filter)(input, keys, Output::string(written),
                                                       Verdict::maybe_present, options);
    std::string saved;
    filter.save(Output::string(saved));
    if (!is_parquet && file.starts_with('\x89')) expect_equal(saved, as_saved_again(file));
  });
}

}  // namespace bitsieve::fuzz
