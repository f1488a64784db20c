// A tour of the library. It writes three small files in the working directory.
#include <bitsieve/bitsieve.hpp>
#include <fstream>
#include <iostream>

namespace {

void bitmaps_and_counters() {
  const std::vector<std::uint32_t> ids{3, 7, 7, 4'294'967'295};
  bitsieve::Bitmap seen(1ULL << 32);
  bitsieve::Bitmap other(1ULL << 32);
  seen.set_many(ids);
  other.set(7).set_range(100, 200);
  std::cout << "shared: " << bitsieve::intersect_count(seen, other) << '\n';
  for (const std::uint64_t id : (seen - other).ones()) std::cout << "only seen: " << id << '\n';

  bitsieve::OccurrenceCounter times(1ULL << 32);
  times.add_many(ids);
  std::cout << "twice: " << times.exactly(2).find_first() << '\n';
}

void jobs() {
  using bitsieve::Input;
  using bitsieve::Output;
  std::ofstream("a.txt") << "5\n3\n9\n3\n";
  std::ofstream("b.txt") << "9\n4\n3\n";
  const bitsieve::Stats stats =
      bitsieve::intersect({Input::file("a.txt"), Input::file("b.txt")}, Output::file("both.txt"),
                          {.type = bitsieve::KeyType::integer});
  std::cout << "in both: " << stats.results << '\n';

  const auto print = [](std::span<const bitsieve::Result> batch) {
    for (const bitsieve::Result& result : batch)
      std::cout << "most often: " << result.value << " x" << result.count << '\n';
  };
  bitsieve::count({Input::file("a.txt"), Input::memory("3\n")}, Output::callback(print),
                  {.type = bitsieve::KeyType::integer, .top = 1});
}

}  // namespace

int main() {
  try {
    bitmaps_and_counters();
    jobs();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
