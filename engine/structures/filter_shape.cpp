#include "bitsieve/filter_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "bitsieve/error.hpp"
#include "engine/structures/filter_layout.hpp"

namespace bitsieve {
namespace {

constexpr std::uint64_t max_capacity = std::uint64_t{1} << 48;
constexpr double min_rate = 1e-15;

/// A blocked filter takes another probe only once it would be this much larger than an ideal classic one.
constexpr double max_blocked_overhead = 1.18;

/// The chance that a probe finds all 8 of its bits set, when blocks hold `load` probes on average.
double block_rate(double load) {
  constexpr double surely_full = 700;  // Beyond this, exp(-load) underflows.
  if (load > surely_full) return 1;
  double rate = 0;
  double poisson = std::exp(-load);
  double bit_clear = 1;
  const auto terms = static_cast<int>(load + (12 * std::sqrt(load)) + 20);
  for (int probes = 1; probes <= terms; ++probes) {
    poisson *= load / probes;
    bit_clear *= 31.0 / 32;
    const double two_set = (1 - bit_clear) * (1 - bit_clear);
    rate += poisson * two_set * two_set * two_set * two_set;
  }
  return rate;
}

/// The formulas give a mean. A margin of three standard deviations keeps an unlucky small filter under it
/// too.
double rate_when_full(const FilterShape& shape) {
  return predicted_rate(
      shape, shape.capacity + static_cast<std::uint64_t>(3 * std::sqrt(static_cast<double>(shape.capacity))));
}

/// The least n from 1 to `limit` for which holds(n), which stays true from there on; limit + 1 if none.
template <class Predicate>
std::uint64_t least_such(std::uint64_t limit, Predicate holds) {
  std::uint64_t low = 1;
  for (std::uint64_t high = limit + 1; low < high;) {
    const std::uint64_t middle = low + ((high - low) / 2);
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// Fills in whichever of bits, capacity and rate is missing.
FilterShape complete(FilterShape shape) {
  FilterShape trial = shape;
  const std::uint64_t unit = slot_bits(shape.kind);
  if (shape.bits == 0) {
    shape.bits = unit * least_such(max_filter_bits / unit, [&](std::uint64_t slots) {
                   trial.bits = slots * unit;
                   return rate_when_full(trial) <= shape.rate;
                 });
  } else if (shape.capacity == 0) {
    shape.capacity = least_such(max_capacity,
                                [&](std::uint64_t keys) {
                                  trial.capacity = keys;
                                  return rate_when_full(trial) > shape.rate;
                                }) -
                     1;
  } else {
    shape.rate = rate_when_full(shape);
  }
  return shape;
}

bool is_small_enough(const FilterShape& shape) {
  const auto keys = static_cast<double>(shape.capacity);
  const double ideal_bits =
      (keys + (3 * std::sqrt(keys))) * -std::log(shape.rate) / (std::numbers::ln2 * std::numbers::ln2);
  return static_cast<double>(shape.bits) <= max_blocked_overhead * ideal_bits;
}

/// Tries each number of probes, and keeps the fewest with the best value for what is missing.
FilterShape best_completion(FilterShape wanted, std::optional<unsigned> hashes) {
  if (wanted.kind == FilterKind::parquet) hashes = 1;
  const bool blocked = wanted.kind == FilterKind::blocked;
  wanted.probes = hashes.value_or(1);
  FilterShape best = complete(wanted);
  while (!hashes && ++wanted.probes <= (blocked ? max_filter_probes / 8 : max_filter_probes)) {
    if (blocked && wanted.bits == 0 && is_small_enough(best)) break;
    const FilterShape next = complete(wanted);
    if (next.bits < best.bits || next.capacity > best.capacity || next.rate < best.rate) best = next;
  }
  return best;
}

std::uint64_t size_for_arrow(const FilterShape& shape) {
  constexpr std::uint64_t most_bits = std::uint64_t{1} << 30;
  if (shape.bits <= most_bits) return std::bit_ceil(shape.bits);
  throw BadArgument(
      fmt::format("{} keys at a rate of {:g} need {} bits, and Arrow reads no Parquet filter above 128 MiB; "
                  "for other readers, ask for that size with --bits",
                  shape.capacity, shape.rate, shape.bits));
}

void check(FilterKind kind, const FilterSize& size) {
  const double rate = size.rate.value_or(FilterSize::default_rate);
  if (std::isnan(rate) || rate < min_rate || rate >= 1)
    throw BadArgument("the rate must be from 1e-15 to below 1, such as 0.01 for 1%");
  if (size.capacity.value_or(0) > max_capacity) throw BadArgument("the capacity must be at most 2^48");
  if (size.bits == 0 || size.bits.value_or(1) > max_filter_bits)
    throw BadArgument("the number of bits must be from 1 to 2^56");
  if (size.hashes == 0 || size.hashes.value_or(1) > max_filter_probes)
    throw BadArgument("the number of hashes must be from 1 to 64");
  if (kind == FilterKind::parquet && size.bits > max_parquet_bits)
    throw BadArgument("a Parquet filter must be smaller than 2 GiB");
  if (size.hashes && FilterShape{.kind = kind}.has_blocks())
    throw BadArgument("only a classic or counting filter takes a number of hashes");
  if (!size.capacity && !(size.bits && size.rate))
    throw BadArgument("a filter needs a capacity, or else both bits and a rate");
}

}  // namespace

std::string_view name_of(FilterKind kind) noexcept {
  return std::array{"blocked", "classic", "counting", "parquet"}[std::to_underlying(kind)];
}

double predicted_rate(const FilterShape& shape, std::uint64_t keys) {
  if (keys == 0) return 0;
  const auto slots = static_cast<double>(slots_of(shape));
  const double probes = static_cast<double>(keys) * shape.probes;
  const double one_probe =
      shape.has_blocks() ? block_rate(probes / slots) : -std::expm1(probes * std::log1p(-1 / slots));
  const double same_hash = static_cast<double>(keys) * 0x1p-64;
  return std::min(std::pow(one_probe, shape.probes) + same_hash, 1.0);
}

FilterShape plan_filter(FilterKind kind, const FilterSize& size) {
  check(kind, size);
  const std::uint64_t unit = slot_bits(kind);
  const double rate = size.rate.value_or(FilterSize::default_rate);
  FilterShape shape{.kind = kind, .bits = (size.bits.value_or(0) + unit - 1) / unit * unit, .rate = rate};
  if (size.capacity) {
    // A fixed size may be too small for the usual least capacity, and would then promise a useless rate.
    const std::uint64_t room =
        size.bits ? best_completion(shape, size.hashes).capacity : FilterSize::min_capacity;
    shape.capacity = std::max({*size.capacity, std::min(room, FilterSize::min_capacity), std::uint64_t{1}});
  }
  shape = best_completion(shape, size.hashes);
  if (shape.bits > max_filter_bits) {
    throw BadArgument(
        fmt::format("no filter with 64-bit hashes holds {} keys at a rate of {:g}", shape.capacity, rate));
  }
  if (shape.capacity == 0)
    throw BadArgument(fmt::format("{} bits are too few for a rate of {:g}", shape.bits, rate));
  if (size.rate && shape.rate > rate) {
    throw BadArgument(
        fmt::format("{} keys at a rate of {:g} need {} bits, not {}", shape.capacity, rate,
                    plan_filter(kind, {.capacity = shape.capacity, .rate = rate, .hashes = size.hashes}).bits,
                    shape.bits));
  }
  if (kind == FilterKind::parquet && !size.bits) shape.bits = size_for_arrow(shape);
  shape.rate = size.rate.value_or(shape.rate);
  return shape;
}

}  // namespace bitsieve
