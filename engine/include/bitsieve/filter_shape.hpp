/// Sizing Bloom filters. Pure functions that allocate no filter; safe to call from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace bitsieve {

/// The numbers stand in filter files.
enum class FilterKind : std::uint8_t {
  blocked = 0,   ///< Each probe sets 8 bits in one 32-byte block. The fastest.
  classic = 1,   ///< Each probe sets one bit anywhere. The smallest.
  counting = 2,  ///< Each probe raises a 4-bit counter, so that keys can be removed.
  parquet = 3,   ///< Parquet's split-block filter. Its file has no key type, options, promise or checksum.
};

/// "blocked", "classic", "counting" or "parquet".
[[nodiscard]] std::string_view name_of(FilterKind kind) noexcept;

/// What is asked of a filter: a capacity, or bits and a rate, and whatever else matters.
struct FilterSize {
  static constexpr std::uint64_t min_capacity = 1000;
  static constexpr double default_rate = 0.01;

  /// The number of distinct keys that it must hold. Less than min_capacity is raised to that, or
  /// as near as `bits` allows.
  std::optional<std::uint64_t> capacity{};
  /// The share of absent keys that it may take for present, when full: from 1e-15 to below 1.
  /// Default: default_rate, or what `bits` gives.
  std::optional<double> rate{};
  /// Fixes its size, rounded up to whole blocks or counters. Without it a Parquet filter gets a power of two,
  /// of at most 128 MiB, which is all that Arrow reads.
  std::optional<std::uint64_t> bits{};
  /// Fixes the probes of a classic or counting filter, from 1 to 64.
  std::optional<unsigned> hashes{};
};

struct FilterShape {
  FilterKind kind = FilterKind::blocked;
  std::uint64_t bits = 0;
  /// The places in memory that each key visits.
  unsigned probes = 0;
  /// The promise: with this many distinct keys, at most this rate.
  std::uint64_t capacity = 0;
  double rate = 0;

  [[nodiscard]] constexpr bool has_blocks() const noexcept {
    return kind == FilterKind::blocked || kind == FilterKind::parquet;
  }
  /// The bits or counters that each key sets.
  [[nodiscard]] unsigned hashes() const noexcept { return has_blocks() ? 8 * probes : probes; }
  /// The memory that the filter takes. Its file has up to 64 bytes more.
  [[nodiscard]] std::uint64_t bytes() const noexcept { return (bits + 63) / 64 * 8; }
  /// At its capacity.
  [[nodiscard]] double bits_a_key() const noexcept {
    return static_cast<double>(bits) / static_cast<double>(capacity);
  }

  friend bool operator==(const FilterShape&, const FilterShape&) = default;
};

/// Size from rate, or rate from size. Throws BadArgument if what is asked is out of range or contradicts
/// itself.
[[nodiscard]] FilterShape plan_filter(FilterKind kind, const FilterSize& size);

/// The rate to expect with so many distinct keys, by the layout's own formula. Uses kind, bits and probes.
[[nodiscard]] double predicted_rate(const FilterShape& shape, std::uint64_t keys);

}  // namespace bitsieve
