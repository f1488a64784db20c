// Stored sets against a plain writer of the formats, and against damage.
#include <gmock/gmock.h>

#include <map>

#include "bitsieve/bitsieve.hpp"
#include "tests/support/job_model.hpp"
#include "tests/support/random_sets.hpp"

namespace bitsieve::test {
namespace {

using namespace std::string_literals;
using std::uint64_t;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string little(uint64_t value, std::size_t bytes) {
  return {reinterpret_cast<const char*>(&value), bytes};
}

/// Its payload, and whether that is runs.
std::pair<std::string, bool> model_container(const Words& halves) {
  std::string runs;
  std::string array;
  std::string bitset(8192, '\0');
  for (std::size_t i = 0, begin = 0; i < halves.size(); ++i) {
    array += little(halves[i], 2);
    bitset[halves[i] / 8] = static_cast<char>(bitset[halves[i] / 8] | (1 << (halves[i] % 8)));
    if (i + 1 < halves.size() && halves[i + 1] == halves[i] + 1) continue;
    runs += little(halves[begin], 2) + little(i - begin, 2);
    begin = i + 1;
  }
  runs = little(runs.size() / 4, 2) + runs;
  const std::string& plain = halves.size() <= 4096 ? array : bitset;
  return runs.size() < plain.size() ? std::pair(runs, true) : std::pair(plain, false);
}

std::string model_roaring(const Words& values) {
  std::map<uint64_t, Words> containers;
  for (const uint64_t value : values) containers[(value >> 16) & 0xFFFF].push_back(value & 0xFFFF);
  std::string flags((containers.size() + 7) / 8, '\0');
  std::string descriptors;
  std::vector<std::string> payloads;
  for (const auto& [key, halves] : containers) {
    const auto [payload, is_runs] = model_container(halves);
    char& flag = flags[payloads.size() / 8];
    if (is_runs) flag = static_cast<char>(flag | (1 << (payloads.size() % 8)));
    descriptors += little(key, 2) + little(halves.size() - 1, 2);
    payloads.push_back(payload);
  }
  const std::size_t count = payloads.size();
  const bool has_runs = flags.find_first_not_of('\0') != std::string::npos;
  std::string bytes =
      (has_runs ? little(12347, 2) + little(count - 1, 2) + flags : little(12346, 4) + little(count, 4)) +
      descriptors;
  std::string body;
  const std::size_t start = bytes.size() + (4 * count);
  for (const std::string& payload : payloads) {
    if (!has_runs || count >= 4) bytes += little(start + body.size(), 4);
    body += payload;
  }
  return bytes + body;
}

std::string model_bytes(const Words& values, SetFormat format) {
  if (format == SetFormat::roaring) return model_roaring(values);
  std::string bytes;
  if (format == SetFormat::roaring64) {
    std::map<uint64_t, Words> buckets;
    for (const uint64_t value : values) buckets[value >> 32].push_back(value);
    for (const auto& [bucket, its_values] : buckets) bytes += little(bucket, 4) + model_roaring(its_values);
    return little(buckets.size(), 8) + bytes;
  }
  for (const uint64_t value : values)
    bytes += format == SetFormat::text ? std::to_string(value) + '\n'
                                       : little(value, format == SetFormat::u32 ? 4 : 8);
  return bytes;
}

Input stored(std::string_view bytes, SetFormat format) {
  return {.source = bytes, .name = "s", .format = format};
}
Output stored_into(std::string& bytes, SetFormat format) {
  return {.target = &bytes, .name = "o", .format = format};
}

std::string as_text(const Input& input) {
  std::string text;
  unite({input}, Output::string(text));
  return text;
}

class StoredJobs : public RandomJobs {
 protected:
  SetFormat random_format(bool wide) {
    const SetFormat roaring = wide || below(2) == 0 ? SetFormat::roaring64 : SetFormat::roaring;
    return std::array{roaring, roaring, roaring, wide ? SetFormat::u64 : SetFormat::u32,
                      SetFormat::text}[below(5)];
  }

  void check_random_job(const Budget& budget) {
    std::mt19937_64 engine(random());
    const bool wide = below(2) == 0;
    Question job = random_question(static_cast<Command>(below(6)), 1000);
    job.options.type = KeyType::integer;
    job.inputs = std::min<std::size_t>(job.inputs, 5);
    std::vector<std::string> files(job.inputs);
    std::vector<Input> inputs;
    std::map<uint64_t, Words> rows;
    for (std::string& file : files) {
      const Words values = random_set(engine, wide);
      for (const uint64_t value : values) ++rows.try_emplace(value, job.inputs).first->second[inputs.size()];
      const SetFormat format = random_format(wide);
      inputs.push_back(stored(file = model_bytes(values, format), format));
    }
    const SetFormat format =
        job.command < Command::count && !job.options.count_only ? random_format(wide) : SetFormat::text;
    KeyRows keys;
    Words results;
    for (const auto& [value, counts] : rows) {
      keys.emplace_back(std::to_string(value), counts);
      if (!judge(job, "", counts).second.empty()) results.push_back(value);
    }
    std::string answer;
    run_job({job.command, inputs, stored_into(answer, format), job.options, job.times}, budget);
    SCOPED_TRACE(fmt::format("command {} to {}", static_cast<int>(job.command), name_of(format)));
    expect_same_text(
        answer, format == SetFormat::text ? answer_of_key_command(job, keys) : model_bytes(results, format));
  }
};
ON_EACH_BACK_END(StoredJobs);

TEST_P(StoredJobs, AgreeWithAMap) {
  for (int round = 0; round < 30 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    check_random_job(round % 3 == 0 ? share_out(Options::min_memory, 2, true) : tiny_budget());
  }
}

TEST_P(StoredJobs, LoadAndSaveABitmap) {
  std::mt19937_64 engine(random());
  for (int round = 0; round < 12; ++round) {
    const auto format = static_cast<SetFormat>(1 + (round % 4));
    Words values = random_set(engine, false);
    for (uint64_t& value : values)
      value = (value % (1 << 26)) + (round % 2 == 1 && value % 3 == 0 ? uint64_t{1} << 32 : 0);
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    const std::string bytes = model_bytes(values, format);
    const Bitmap bitmap = Bitmap::load(stored(bytes, format), values.empty() ? 1 : values.back() + 1);
    EXPECT_EQ(bitmap.count(), values.size());
    std::string saved;
    bitmap.save(stored_into(saved, format));
    expect_same_text(saved, bytes);
  }
}

TEST(StoredSets, ReadTheOtherValidForms) {
  EXPECT_EQ(as_text(stored("", SetFormat::roaring64)), "");
  // An empty bucket; then runs that touch, where an array would be smaller.
  const std::string bytes = little(2, 8) + little(0, 4) + model_roaring({}) + little(1, 4) +
                            "\x3B\x30\0\0\1\0\0\1\0\2\0\5\0\0\0\6\0\0\0"s;
  EXPECT_EQ(as_text(stored(bytes, SetFormat::roaring64)), "4294967301\n4294967302\n");
}

TEST(StoredSets, AreRefusedOrReadConsistentlyWhateverTheDamage) {
  Words values{1, 5, 9, 70'000, 0x50000, 0x50002};
  for (uint64_t value = 0x20000; value < 0x20100; value += value % 16 == 9 ? 4 : 1) values.push_back(value);
  for (uint64_t value = 0x30000; value < 0x32400; value += 2) values.push_back(value);
  std::ranges::sort(values);
  for (const SetFormat format : {SetFormat::roaring, SetFormat::roaring64}) {
    const std::string whole = model_bytes(values, format);
    int refused = 0;
    for (std::size_t at = 0; at < whole.size(); at += at > 220 && at + 250 < whole.size() ? 200U : 1U) {
      if (at > 0) {
        EXPECT_THROW(as_text(stored(std::string_view(whole).substr(0, at), format)), DamagedFile) << at;
      }
      std::string damaged = whole;
      damaged[at] = static_cast<char>(damaged[at] ^ (at % 2 == 0 ? 0x01 : 0xC0));
      try {
        // A changed value cannot show, but the counts in the header still hold.
        EXPECT_EQ(std::ranges::count(as_text(stored(damaged, format)), '\n'), values.size()) << at;
      } catch (const DamagedFile&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 250);
    EXPECT_THROW(as_text(stored(whole + '\0', format)), DamagedFile);
  }
  EXPECT_THAT([] { as_text(stored(little(UINT32_MAX, 8), SetFormat::roaring64)); },
              ThrowsMessage<DamagedFile>(HasSubstr("cut short")));
  EXPECT_THROW(as_text(stored(little(12346, 4) + little(UINT32_MAX, 4), SetFormat::roaring)), DamagedFile);
}

TEST(StoredSets, RefuseValuesThatDoNotFit) {
  std::string bytes;
  const std::string wide = little(uint64_t{1} << 32, 8);
  EXPECT_THAT([&] { unite({Input::memory("-1\n")}, stored_into(bytes, SetFormat::roaring64)); },
              ThrowsMessage<BadInput>(HasSubstr("negative")));
  EXPECT_THAT([&] { unite({stored(wide, SetFormat::u64)}, stored_into(bytes, SetFormat::u32)); },
              ThrowsMessage<BadInput>(HasSubstr("use u64")));
  EXPECT_THROW(unite({stored(wide, SetFormat::u64)}, Output::none(), {.type = KeyType::ipv4}), BadInput);
  EXPECT_THROW(std::ignore = Bitmap::load(stored(wide, SetFormat::u64)), BadInput);
  EXPECT_THROW(Bitmap(1ULL << 33).set(1ULL << 32).save(Output::string(bytes)), BadInput);
  EXPECT_EQ(bytes, "");
}

TEST(StoredSets, ServeAsListsAndFillFilters) {
  const std::string set = model_roaring({7, 9});
  std::string rows;
  keep(Input::memory("id,v\n009,a\n8,b\n").keyed_by("id"), {stored(set, SetFormat::roaring)},
       Output::string(rows));
  std::string filter;
  build_filter({stored(set, SetFormat::roaring)}, Output::string(filter), {.size = {.rate = 1e-9}});
  check_filter(Input::memory(filter), {Input::memory("+7\n8\n")}, Output::string(rows),
               Verdict::maybe_present);
  EXPECT_EQ(rows, "id,v\n009,a\n+7\n");
}

}  // namespace
}  // namespace bitsieve::test
