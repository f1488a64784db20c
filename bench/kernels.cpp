// Each kernel on each back end, on one thread. Names read WORK/WHO, so that peers line up beside them.
#include <fmt/format.h>

#include <array>
#include <numeric>
#include <string>

#include "bench/measure.hpp"
#include "bench/texts.hpp"
#include "bench/workloads.hpp"
#include "bitsieve/bitsieve.hpp"
#include "engine/pipeline/sift/table_hash.hpp"
#include "engine/support/parallel.hpp"
#include "kernels/dispatch.hpp"

namespace bitsieve::bench {
namespace {

using benchmark::State;
using kernels::Kernels;
using kernels::slack;
using std::uint32_t;
using std::uint64_t;
using Words = std::vector<uint64_t>;

// Bitmaps in memory, through the public API.

const std::array<Bitmap, 2>& large_bitmaps() {
  static const auto bitmaps = [] {
    std::array both{Bitmap(large_bits), Bitmap(large_bits)};
    both[0].set_many(twelve_percent(1));
    both[1].set_many(twelve_percent(2));
    return both;
  }();
  return bitmaps;
}

void batch_set(State& state, const Kernels& /*kernels*/) {
  Bitmap bitmap(large_bits);
  bitmap.set_many(large_batch());
  per_key(state, large_batch().size(), [&] { bitmap.set_many(large_batch()); });
}

void batch_test(State& state, const Kernels& /*kernels*/) {
  const Bitmap& bitmap = large_bitmaps()[0];
  std::vector<std::uint8_t> hits(large_batch().size());
  per_key(state, hits.size(), [&] { bitmap.test_many(large_batch(), hits); });
}

void batch_count(State& state, const Kernels& /*kernels*/) {
  OccurrenceCounter counter(large_bits);
  counter.add_many(large_batch());
  per_key(state, large_batch().size(), [&] { counter.add_many(large_batch()); });
}

void and_count(State& state, const Kernels& /*kernels*/) {
  const std::array<Bitmap, 2>& both = large_bitmaps();
  per_byte(state, 2 * large_bits / 8, [&] { return intersect_count(both[0], both[1]); });
}

template <const BloomLoad& Load>
void bloom(State& state, bool inserting) {
  static BloomFilter<uint64_t> filter({.capacity = Load.keys, .rate = 0.01});
  static bool filled = false;
  time_bloom(
      state, Load, filled, inserting, [](const Words& keys) { filter.insert_many(keys); },
      [](const Words& keys, std::vector<std::uint8_t>& hits) { filter.may_contain_many(keys, hits); });
}

void bloom_singly(State& state, bool inserting) {
  BloomFilter<uint64_t> filter({.capacity = cached_bloom.keys, .rate = 0.01});
  bool filled = false;
  const auto insert = [&](const Words& keys) {
    for (const uint64_t key : keys) filter.insert(key);
  };
  const auto look_up = [&](const Words& keys, std::vector<std::uint8_t>& hits) {
    std::ranges::transform(keys, hits.begin(), [&](uint64_t key) { return filter.may_contain(key); });
  };
  time_bloom(state, cached_bloom, filled, inserting, insert, look_up);
}

void hash(State& state, const Kernels& kernels) {
  Words keys = random_values<uint64_t>(cached_keys, 64);
  per_key(state, cached_keys, [&] { kernels.filters.mix(keys.data(), cached_keys, 1, keys.data()); });
}

// Words in the cache.

template <kernels::WordOp Op, bool Count>
void combine(State& state, const Kernels& kernels) {
  Words a = random_values<uint64_t>(cached_keys, 64, 1);
  const Words b = random_values<uint64_t>(cached_keys, 64, 2);
  per_byte(state, 2 * cached_keys * sizeof(uint64_t), [&] {
    if (Count) return kernels.words.combine_count(Op, a.data(), b.data(), cached_keys);
    kernels.words.combine(Op, a.data(), b.data(), cached_keys, a.data());
    return a[0];
  });
}

template <bool Merge>
void counters(State& state, const Kernels& kernels) {
  Words words = random_values<uint64_t>(4 * cached_keys, 64);
  const auto plane = [&](std::size_t i) { return &words[i * cached_keys]; };
  per_byte(state, (Merge ? 4 : 2) * cached_keys * sizeof(uint64_t), [&] {
    if (Merge) kernels.words.merge_counters(plane(0), plane(1), plane(2), plane(3), cached_keys);
    if (!Merge) kernels.words.select_counters(plane(0), plane(1), cached_keys, 1, 1, plane(2));
    return words[0];
  });
}

void count_bits(State& state, const Kernels& kernels) {
  const Words words = random_values<uint64_t>(cached_keys / 64, 64);
  Words counters(cached_keys);
  per_key(state, cached_keys, [&] { kernels.words.count_bits(words.data(), words.size(), counters.data()); });
}

void list_ones(State& state, const Kernels& kernels) {
  Bitmap bitmap(cached_keys * 64);  // Two bits a word.
  bitmap.set_many(random_values<uint32_t>(2 * cached_keys, 20));
  std::vector<uint32_t> out(bitmap.count() + slack);
  per_key(state, bitmap.count(),
          [&] { kernels.words.list_ones(bitmap.words().data(), cached_keys, out.data()); });
}

// Text.

struct Lines {
  Lines() = default;
  /// Of addresses if `bits` is 0.
  explicit Lines(unsigned bits) {
    for (const uint64_t key : random_values<uint64_t>(cached_keys, bits == 0 ? 32 : bits)) {
      add(bits == 0 ? fmt::format("{}.{}.{}.{}", key >> 24, (key >> 16) & 255, (key >> 8) & 255, key & 255)
                    : std::to_string(key));
    }
  }

  void add(std::string_view line) {
    begins.push_back(static_cast<uint32_t>(text.size()));
    text += line;
    ends.push_back(static_cast<uint32_t>(text.size()));
    text += '\n';
  }

  std::string text = std::string(kernels::text_margin, ' ');
  std::vector<uint32_t> begins;
  std::vector<uint32_t> ends;
};

void find_ends(State& state, const Kernels& kernels) {
  const Lines lines(32);
  std::vector<uint32_t> ends(cached_keys + slack);
  per_key(state, cached_keys, [&] {
    kernels.text.find_ends(lines.text.data(), 0, static_cast<uint32_t>(lines.text.size()), {'\n', '\n', '\n'},
                           ends.data());
  });
}

void mark_bytes(State& state, const Kernels& kernels) {
  const Lines lines(32);
  Words marks((lines.text.size() / 64) + 1);
  per_key(state, cached_keys, [&] {
    kernels.text.mark_bytes(lines.text.data(), lines.text.size(), {{'\n', '\r', ',', ';'}}, marks.data());
  });
}

void find_cells(State& state, const Kernels& kernels) {
  std::string text;
  std::size_t rows = 0;
  for (; text.size() < kernels::max_table_piece - 200; ++rows)
    text += csv_row_of(rows, kernels::mixed(rows)) + '\n';
  const auto size = static_cast<uint32_t>(text.size());
  text.append(slack, ' ');
  std::vector<uint32_t> stops(size);
  std::vector<uint32_t> last_stops(size);
  per_key(state, rows, [&] {
    kernels.text.find_cells(text.data(), 0, size, {',', '\n', true, true, true}, stops.data(),
                            last_stops.data());
  });
}

void hash_table_keys(State& state, const Kernels& kernels) {
  Lines lines;
  for (uint64_t i = 0; i < cached_keys / 4; ++i) lines.add(url_of(i));
  lines.text.append(kernels::head_bytes, ' ');
  const std::string stem = url_of(cached_keys).append(64, ' ');
  std::vector<uint32_t> rests(lines.ends.size());
  Words hashes(rests.size());
  per_key(state, rests.size(), [&] {
    const kernels::Spans keys{lines.text.data(), lines.begins.data(), lines.ends.data(), rests.size()};
    kernels.heads.skip_stem(keys, stem.data(), 60, rests.data());
    hash_for_table(keys, rests.data(), 1, hashes.data());
  });
}

template <unsigned Bits>
void parse(State& state, const Kernels& kernels) {
  const Lines lines(Bits);
  Words values(cached_keys);
  std::vector<uint32_t> rejected(cached_keys + slack);
  const kernels::ParseKernel kernel = Bits == 0 ? kernels.text.parse_ipv4 : kernels.text.parse_decimals;
  per_key(state, cached_keys, [&] {
    kernel({lines.text.data(), lines.begins.data(), lines.ends.data(), cached_keys}, values.data(),
           rejected.data());
  });
}

template <unsigned Bits>
void print(State& state, const Kernels& kernels) {
  const Words values = random_values<uint64_t>(cached_keys, Bits);
  const Words leads(cached_keys, (uint64_t{1} << 56) | '\n');
  std::string text((cached_keys * kernels::max_printed_bytes) + slack, ' ');
  per_key(state, cached_keys,
          [&] { kernels.text.print_decimals(values.data(), leads.data(), cached_keys, text.data()); });
}

// Keys.

void partition(State& state, const Kernels& kernels) {
  const Words keys = random_values<uint64_t>(16 * cached_keys, 32);
  std::vector<uint32_t> out(keys.size());
  per_key(state, keys.size(), [&] {
    std::array<uint32_t, 1025> cursors{};
    benchmark::DoNotOptimize(kernels.keys.summarize(keys.data(), keys.size()));
    kernels.keys.count_buckets(keys.data(), keys.size(), {.first = 0, .shift = 22}, &cursors[1]);
    std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
    kernels.keys.scatter_narrow(keys.data(), keys.size(), {.first = 0, .shift = 22}, cursors.data(),
                                out.data());
  });
}

enum class TripleWork : std::uint8_t { pack, widen, set, count };

/// Of one bucket of the 32-bit values.
template <TripleWork Work>
void triples(State& state, const Kernels& kernels) {
  constexpr unsigned bits = 21;
  const std::vector<uint32_t> halves = random_values<uint32_t>(cached_keys, bits);
  std::string bytes(3 * cached_keys, ' ');
  kernels.triples.pack(halves.data(), cached_keys, bytes.data());
  Words low((1U << bits) / 64);
  Words high(low.size());
  per_key(state, cached_keys, [&] {
    if (Work == TripleWork::pack) kernels.triples.pack(halves.data(), cached_keys, bytes.data());
    if (Work == TripleWork::widen) kernels.triples.widen(bytes.data(), cached_keys, 0, low.data());
    if (Work == TripleWork::set) kernels.triples.set(bytes.data(), cached_keys, 0, low.data());
    if (Work == TripleWork::count)
      kernels.triples.count(bytes.data(), cached_keys, 0, low.data(), high.data());
  });
}

enum class QuarterWork : std::uint8_t { rise, widen, set, copy_set, keep_common };

/// On Roaring arrays of about 4,000 values.
template <QuarterWork Work>
void quarters(State& state, const Kernels& kernels) {
  const auto array = [](uint64_t seed) {
    std::vector<std::uint16_t> values = random_values<std::uint16_t>(4096, 16, seed);
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
  };
  std::vector<std::uint16_t> values = array(1);
  const std::vector<std::uint16_t> others = array(2);
  std::vector<std::uint16_t> kept(4096);
  const std::size_t count = values.size();
  values.resize(count + slack);
  const char* const bytes = reinterpret_cast<const char*>(values.data());
  Words words = random_values<uint64_t>(values.size(), 64);
  const kernels::QuarterKernels& kernel = kernels.quarters;
  per_key(state, count, [&] {
    if (Work == QuarterWork::rise) benchmark::DoNotOptimize(kernel.rise(bytes, count));
    if (Work == QuarterWork::widen) kernel.widen(bytes, count, 0, words.data());
    if (Work == QuarterWork::set) kernel.set(bytes, count, words.data());
    if (Work == QuarterWork::copy_set) kernel.copy_set(bytes, count, words.data(), kept.data());
    if (Work != QuarterWork::keep_common) return;
    std::ranges::copy(others, kept.begin());
    kernel.keep_common(kept.data(), others.size(), bytes, count);
  });
}

void sort(State& state, const Kernels& kernels) {
  const Words unsorted = random_values<uint64_t>(cached_keys, 63);
  Words keys(cached_keys);
  Words scratch(cached_keys);
  per_key(state, cached_keys, [&] {
    keys = unsorted;
    kernels.sorted.sort(keys.data(), cached_keys, scratch.data());
  });
}

template <bool Merge>
void join_runs(State& state, const Kernels& kernels) {
  std::array keys{random_values<uint64_t>(cached_keys, 15, 1), random_values<uint64_t>(cached_keys, 15, 2)};
  std::array weights{Words(cached_keys), Words(cached_keys)};
  const auto run = [&](std::size_t i) -> kernels::WeightedKeys {
    std::ranges::sort(keys[i]);
    return {keys[i].data(), weights[i].data(),
            kernels.sorted.collapse(keys[i].data(), cached_keys, weights[i].data())};
  };
  const kernels::WeightedKeys a = run(0);
  const kernels::WeightedKeys b = run(1);
  Words out(4 * cached_keys);
  per_key(state, a.count + b.count, [&] {
    if (Merge) kernels.sorted.merge(a, b, out.data(), &out[2 * cached_keys]);
    if (!Merge) kernels.sorted.filter(a.keys, a.count, b.keys, b.count, true, out.data());
  });
}

void register_all() {
  using kernels::WordOp;
  const std::vector<std::pair<const char*, void (*)(State&, const Kernels&)>> all{
      {"batch_set", batch_set},
      {"batch_test", batch_test},
      {"batch_count", batch_count},
      {"and_count", and_count},
      {"bloom_insert_87KB", [](State& state, const Kernels&) { bloom<cached_bloom>(state, true); }},
      {"bloom_lookup_87KB", [](State& state, const Kernels&) { bloom<cached_bloom>(state, false); }},
      {"bloom_insert_265MB", [](State& state, const Kernels&) { bloom<large_bloom>(state, true); }},
      {"bloom_lookup_265MB", [](State& state, const Kernels&) { bloom<large_bloom>(state, false); }},
      {"bloom_insert_87KB_singly", [](State& state, const Kernels&) { bloom_singly(state, true); }},
      {"bloom_lookup_87KB_singly", [](State& state, const Kernels&) { bloom_singly(state, false); }},
      {"hash_u64", hash},
      {"cached_and", combine<WordOp::both, false>},
      {"cached_or", combine<WordOp::either, false>},
      {"cached_xor", combine<WordOp::differ, false>},
      {"cached_andnot", combine<WordOp::first_only, false>},
      {"cached_and_count", combine<WordOp::both, true>},
      {"cached_or_count", combine<WordOp::either, true>},
      {"cached_xor_count", combine<WordOp::differ, true>},
      {"cached_andnot_count", combine<WordOp::first_only, true>},
      {"merge_counters", counters<true>},
      {"select_counters", counters<false>},
      {"count_bits", count_bits},
      {"list_ones", list_ones},
      {"hash_url", hash_table_keys},
      {"find_ends", find_ends},
      {"mark_bytes", mark_bytes},
      {"find_cells", find_cells},
      {"parse_u32", parse<32>},
      {"parse_u64", parse<63>},
      {"parse_ipv4", parse<0>},
      {"print_u32", print<32>},
      {"print_u64", print<63>},
      {"partition", partition},
      {"triples_pack", triples<TripleWork::pack>},
      {"triples_widen", triples<TripleWork::widen>},
      {"triples_set", triples<TripleWork::set>},
      {"triples_count", triples<TripleWork::count>},
      {"quarters_rise", quarters<QuarterWork::rise>},
      {"quarters_widen", quarters<QuarterWork::widen>},
      {"quarters_set", quarters<QuarterWork::set>},
      {"quarters_copy_set", quarters<QuarterWork::copy_set>},
      {"quarters_keep_common", quarters<QuarterWork::keep_common>},
      {"sort", sort},
      {"intersect_runs", join_runs<false>},
      {"merge_runs", join_runs<true>},
  };
  for (const auto& work : all) {
    for (const Kernels* kernels : kernels::runnable_back_ends()) {
      benchmark::RegisterBenchmark(fmt::format("{}/{}", work.first, kernels->name).c_str(),
                                   [=](State& state) {
                                     use_isa(kernels->name);
                                     work.second(state, *kernels);
                                   });
    }
  }
}

}  // namespace
}  // namespace bitsieve::bench

int main(int argc, char** argv) {
  bitsieve::bench::register_all();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  bitsieve::run_with_threads(1, [] { benchmark::RunSpecifiedBenchmarks(); });
}
