// Writes a benchmark workload to standard output: ROWS keys drawn at random, with repeats, from a pool of
// twice as many. Files with the same SEED share their pool; PART tells their draws apart.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "bench/texts.hpp"
#include "bitsieve/bitsieve.hpp"

namespace {

using namespace bitsieve::bench;
using bitsieve::kernels::mixed;
using std::uint64_t;

class Pool {
 public:
  Pool(uint64_t size, uint64_t seed, uint64_t part)
      : size_(size), salt_(mixed(seed + 1)), state_(mixed(salt_ + part)) {}

  uint64_t random() { return mixed(state_ += 0x9E3779B97F4A7C15); }
  uint64_t any_rank() { return random() % size_; }
  /// Rank r about as often as 1 / (r + 1).
  uint64_t zipf_rank() {
    const double fraction = static_cast<double>(random() >> 11) * 0x1p-53;
    return static_cast<uint64_t>(std::pow(static_cast<double>(size_), fraction)) - 1;
  }
  uint64_t hot_rank() { return random() % 2 == 0 ? 0 : any_rank(); }
  /// The pool's key of this rank, of so many bits.
  [[nodiscard]] uint64_t key(uint64_t rank, unsigned bits) const {
    return mixed(salt_ + rank) >> (64 - bits);
  }

 private:
  uint64_t size_;
  uint64_t salt_;
  uint64_t state_;
};

using Spell = std::string (*)(uint64_t key, Pool& pool);

template <std::string (*TextOf)(uint64_t)>
std::string spelled(uint64_t key, Pool& /*pool*/) {
  return TextOf(key);
}

template <uint64_t (Pool::*Rank)()>
uint64_t whole_key(Pool& pool) {
  return pool.key((pool.*Rank)(), 64);
}

struct Shape {
  std::string_view name;
  uint64_t (*draw)(Pool& pool);
  /// Null for a decimal number.
  Spell spell = nullptr;
  bool sorted = false;
  std::string_view header{};
  uint64_t pool_a_row = 2;
};

constexpr std::array shapes{
    Shape{"u32", [](Pool& pool) { return pool.key(pool.any_rank(), 32); }},
    Shape{"u64", [](Pool& pool) { return pool.key(pool.any_rank(), 63); }},
    Shape{"dense", [](Pool& pool) { return pool.any_rank() + 1; }},
    Shape{"sorted", [](Pool& pool) { return pool.key(pool.any_rank(), 32); }, nullptr, true},
    Shape{"phone",
          [](Pool& pool) { return 2'000'000'000 + (pool.key(pool.any_rank(), 63) % 8'000'000'000); }},
    Shape{"window", [](Pool& pool) { return 1'700'000'000'000'000'000 + pool.key(pool.any_rank(), 40); }},
    Shape{"stride", [](Pool& pool) { return pool.key(pool.any_rank(), 23) << 40; }},
    Shape{"zipf32", [](Pool& pool) { return pool.key(pool.zipf_rank(), 32); }},
    Shape{"zipf64", [](Pool& pool) { return pool.key(pool.zipf_rank(), 63); }},
    Shape{"hot32", [](Pool& pool) { return pool.key(pool.hot_rank(), 32); }},
    Shape{"hot64", [](Pool& pool) { return pool.key(pool.hot_rank(), 63); }},
    Shape{"url", whole_key<&Pool::any_rank>, spelled<url_of>},
    Shape{"zipfurl", whole_key<&Pool::zipf_rank>, spelled<url_of>},
    Shape{"hoturl", whole_key<&Pool::hot_rank>, spelled<url_of>},
    Shape{"prefix", whole_key<&Pool::any_rank>, spelled<prefixed_url_of>},
    Shape{"sortedurl", whole_key<&Pool::any_rank>, spelled<prefixed_url_of>, true},
    Shape{"hex", whole_key<&Pool::any_rank>, spelled<hex_of>},
    Shape{"csv", whole_key<&Pool::any_rank>,
          [](uint64_t key, Pool& pool) { return csv_row_of(key, pool.random()); }, false, csv_header},
    // From the pool of a csv with ten times the rows.
    Shape{"emails", whole_key<&Pool::any_rank>, spelled<email_of>, false, "", 20},
    // No pool: every 32-bit value is equally likely in every row.
    Shape{"random32", [](Pool& pool) { return pool.random() >> 32; }},
};

uint64_t number(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    throw bitsieve::BadArgument(bitsieve::printable(text) + " is not a number");
  return value;
}

void write_keys(std::span<const uint64_t> keys, bitsieve::Writer& out) {
  constexpr std::size_t line_bytes = 21;
  std::array<char, 1 << 16> text{};
  char* end = text.begin();
  for (const uint64_t& key : keys) {
    end = std::to_chars(end, text.end() - 1, key).ptr;
    *end++ = '\n';
    if (end + line_bytes > text.end() || &key == &keys.back()) {
      out.write({text.begin(), end});
      end = text.begin();
    }
  }
}

void write_texts(std::span<const uint64_t> keys, Spell spell, Pool& pool, bitsieve::Writer& out) {
  std::string text;
  for (const uint64_t& key : keys) {
    text.append(spell(key, pool)) += '\n';
    if (text.size() < 1 << 20 && &key != &keys.back()) continue;
    out.write(text);
    text.clear();
  }
}

void generate(const Shape& shape, uint64_t rows, Pool pool) {
  constexpr uint64_t step = 1 << 16;
  bitsieve::Writer out(bitsieve::Output::standard_output());
  if (!shape.header.empty()) out.write(fmt::format("{}\n", shape.header));
  std::vector<uint64_t> keys;
  for (uint64_t left = rows; left > 0; left -= keys.size()) {
    keys.resize(shape.sorted ? left : std::min(left, step));
    std::ranges::generate(keys, [&] { return shape.draw(pool); });
    if (shape.sorted) std::ranges::sort(keys);
    if (shape.spell != nullptr) {
      write_texts(keys, shape.spell, pool, out);
    } else {
      write_keys(keys, out);
    }
  }
}

void run(std::span<char*> arguments) {
  std::string names;
  for (const Shape& shape : shapes) {
    names += fmt::format(" {}", shape.name);
    if (arguments.size() < 3 || arguments.size() > 5 || shape.name != arguments[1]) continue;
    const uint64_t rows = number(arguments[2]);
    const uint64_t part = arguments.size() > 3 ? number(arguments[3]) : 0;
    generate(shape, rows,
             Pool(shape.pool_a_row * rows, arguments.size() > 4 ? number(arguments[4]) : 1, part));
    return;
  }
  throw bitsieve::BadArgument("usage: bitsieve-generate SHAPE ROWS [PART [SEED]]\nshapes:" + names);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv, static_cast<std::size_t>(argc)});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
