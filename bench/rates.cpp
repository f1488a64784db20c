// Measures real false-positive rates, prints the tables of docs/filters.md, and draws its chart.
// usage: bitsieve-rates CHART.svg [SCALE]
#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <numeric>

#include "bench/texts.hpp"
#include "bitsieve/bitsieve.hpp"
#include "engine/cli/chart.hpp"

namespace bitsieve::bench {
namespace {

using std::uint64_t;

/// Calls visit(keys) over the integers from `first`.
template <class Visit>
void for_sequence(uint64_t first, uint64_t count, Visit visit) {
  std::vector<uint64_t> keys;
  for (uint64_t done = 0; done < count; done += keys.size()) {
    keys.resize(std::min<uint64_t>(count - done, 1 << 20));
    std::ranges::iota(keys, first + done);
    visit(keys);
  }
}

struct Measured {
  FilterShape shape;
  double rate;
};

/// Fills a filter with sequential integers, and asks for enough others to expect `wrong` false positives.
template <FilterKind Kind>
Measured measure(uint64_t keys, double rate, double wrong) {
  BasicBloomFilter<uint64_t, Kind> filter({.capacity = keys, .rate = rate});
  for_sequence(0, keys, [&](const auto& batch) { filter.insert_many(batch); });
  std::vector<std::uint8_t> hits;
  const auto count_hits = [&](uint64_t first, uint64_t count) {
    uint64_t total = 0;
    for_sequence(first, count, [&](const auto& batch) {
      hits.resize(batch.size());
      filter.may_contain_many(batch, hits);
      total = std::accumulate(hits.begin(), hits.end(), total);
    });
    return total;
  };
  if (count_hits(0, keys) != keys) throw Error("a key that was inserted was not found");
  const auto trials = static_cast<uint64_t>(std::ceil(wrong / rate));
  return {.shape = filter.shape(),
          .rate = static_cast<double>(count_hits(keys, trials)) / static_cast<double>(trials)};
}

std::string cells(const Measured& each) {
  return fmt::format("{:.1f} | {} | {:.3g} | {:.3g}", each.shape.bits_a_key(), each.shape.hashes(),
                     predicted_rate(each.shape, each.shape.capacity), each.rate);
}

template <FilterKind Kind>
cli::Series measure_kind(double scale) {
  constexpr uint64_t keys = 1'000'000;
  cli::Series series{.label = std::string(name_of(Kind))};
  for (const double rate : {0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6}) {
    const Measured each = measure<Kind>(keys, rate, std::max(2000 * scale, 20.0));
    std::cout << fmt::format("| {} | {:g} | {} |\n", name_of(Kind), rate, cells(each));
    series.dots.push_back({.x = each.shape.bits_a_key(), .rate = each.rate});
  }
  for (int step = 1; step <= 150; ++step) {
    const FilterShape shape = plan_filter(Kind, {.capacity = keys, .rate = std::pow(10, -step / 20.0)});
    series.line.push_back({.x = shape.bits_a_key(), .rate = predicted_rate(shape, keys)});
  }
  return series;
}

template <class Filter>
void compare_hashes(std::string_view name, std::string_view workload, const std::vector<std::string>& keys) {
  const std::span<const std::string> present = std::span(keys).first(keys.size() / 2);
  Filter filter({.capacity = present.size(), .bits = 12 * present.size(), .hashes = 3});
  const auto start = std::chrono::steady_clock::now();
  for (const std::string& key : present) filter.insert(key);
  const auto wrong = std::ranges::count_if(std::span(keys).last(present.size()),
                                           [&](const std::string& key) { return filter.may_contain(key); });
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  std::cout << fmt::format("| {} | {} | {:.4f} | {:.4f} | {:.0f} ns |\n", workload, name,
                           predicted_rate(filter.shape(), present.size()),
                           static_cast<double>(wrong) / static_cast<double>(present.size()),
                           time.count() / static_cast<double>(keys.size()));
}

void compare_hashes(std::string_view workload, std::string (*make)(uint64_t), double scale) {
  std::vector<std::string> keys(2 * std::max<std::size_t>(static_cast<std::size_t>(1e6 * scale), 1000));
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = make(i);
  compare_hashes<ClassicBloomFilter<std::string_view>>("default", workload, keys);
  compare_hashes<ClassicBloomFilter<std::string_view, BkdrHash, ApHash, DjbHash>>("BKDR, AP, DJB", workload,
                                                                                  keys);
}

void run(const std::string& chart_file, double scale) {
  std::cout << "\n| Kind | Rate asked | Bits a key | Hashes | Predicted | Measured |\n| --- | --- | --- | "
               "--- | --- | --- |\n";
  Writer chart(Output::file(chart_file));
  chart.write(to_svg(cli::Chart{
      .title = "Predicted rates (lines) and measured rates (dots), a million keys",
      .x_label = "Bits a key",
      .x_most = 130,
      .least_rate = 1.1e-7,
      .series = {measure_kind<FilterKind::blocked>(scale), measure_kind<FilterKind::classic>(scale),
                 measure_kind<FilterKind::counting>(scale)}}));
  chart.commit();

  std::cout << "\n| Kind | Keys | Bits | Bits a key | Hashes | Predicted | Measured |\n| --- | --- | --- | "
               "--- | --- | --- | --- |\n";
  const auto keys = static_cast<uint64_t>(1e9 * scale);
  for (const Measured& each : {measure<FilterKind::blocked>(keys, 0.01, 1e6 * scale),
                               measure<FilterKind::classic>(keys, 0.01, 1e6 * scale)}) {
    std::cout << fmt::format("| {} | {} | 2^{:.2f} | {} |\n", name_of(each.shape.kind),
                             fmt::group_digits(keys), std::log2(each.shape.bits), cells(each));
  }

  std::cout << "\n| Keys | Hashes | Predicted | Measured | Time a key |\n| --- | --- | --- | --- | --- |\n";
  compare_hashes("URLs", url_of, scale);
  compare_hashes("`user1`, `user2`, ...", [](uint64_t i) { return "user" + std::to_string(i); }, scale);
}

}  // namespace
}  // namespace bitsieve::bench

int main(int argc, char** argv) {
  try {
    if (argc < 2 || argc > 3) throw bitsieve::BadArgument("usage: bitsieve-rates CHART.svg [SCALE]");
    bitsieve::bench::run(argv[1], argc == 3 ? std::stod(argv[2]) : 1);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
