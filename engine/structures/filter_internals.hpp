// A filter as the file format and the jobs see it: words, and keys that are already hashed.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "bitsieve/filter.hpp"

namespace bitsieve {

using Hashes = std::span<const std::uint64_t>;

/// How jobs made a filter's keys. Nullopt if it has no text keys, or is Parquet's.
using KeyOrigin = std::optional<detail::KeyCells>;

class FilterInternals {
 public:
  static const Bitmap& bits(const Filter& filter) noexcept { return filter.bits_; }
  static std::span<std::uint64_t> words(Filter& filter) noexcept;

  /// Throws BadArgument unless such a filter can take such keys.
  static void check_key_type(KeyType type, FilterKind kind);

  static KeyOrigin origin(const Filter& filter);
  /// Does nothing for nullopt, or for a filter that records no origin.
  static void set_origin(Filter& filter, KeyOrigin origin) noexcept {
    if (origin && records_origin(filter)) filter.cells_ = *origin;
  }
  static std::size_t fields(const Filter& filter) noexcept { return filter.cells_.fields(); }

  /// In parallel, if there are many.
  static void insert(Filter& filter, Hashes hashes);
  static void test(const Filter& filter, Hashes hashes, std::uint8_t* hits);
  /// Returns false, with nothing changed, if that would take a counter below zero.
  [[nodiscard]] static bool remove(Filter& filter, Hashes hashes);

  /// How another filter differs in what a merge needs alike; empty if it does not.
  static std::string mismatch(const Filter& filter, KeyType type, TextMatching matching,
                              const FilterShape& shape);
  static std::string mismatch(KeyOrigin one, KeyOrigin other, TextMatching matching);
  /// Of two that have no mismatch.
  static KeyOrigin merged(KeyOrigin one, KeyOrigin other);
  /// Merges in some of such a filter's words, from `offset` on.
  static void merge_words(Filter& filter, std::size_t offset, std::span<const std::uint64_t> other);
  /// Takes on this promise if its rate is the higher.
  static void loosen_promise(Filter& filter, std::uint64_t capacity, double rate) noexcept;

  /// Gives the fill, or throws LimitExceeded if the filter is overfull. The message names the capacity
  /// needed, for which a filter with hardly a bit left clear needs `most_keys`, a bound from elsewhere.
  static FilterFill require_room(const Filter& filter, std::optional<double> most_keys = std::nullopt);

 private:
  static bool records_origin(const Filter& filter) noexcept {
    return filter.type_ == KeyType::text && filter.shape_.kind != FilterKind::parquet;
  }
};

}  // namespace bitsieve
