// A filter as the file format and the jobs see it: words, and keys that are already hashed.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "bitsieve/filter.hpp"

namespace bitsieve {

using Hashes = std::span<const std::uint64_t>;

/// Whether jobs took a filter's text keys from whole rows of CSV files. Unknown if it has no such keys, or is
/// Parquet's.
enum class KeyOrigin : std::uint8_t { unknown, plain, whole_rows };

class FilterInternals {
 public:
  static const Bitmap& bits(const Filter& filter) noexcept { return filter.bits_; }
  static std::span<std::uint64_t> words(Filter& filter) noexcept;

  static KeyOrigin origin(const Filter& filter);
  static void note_whole_rows(Filter& filter, bool has) noexcept {
    filter.has_whole_rows_ = filter.has_whole_rows_ || has;
  }

  /// In parallel, if there are many.
  static void insert(Filter& filter, Hashes hashes);
  static void test(const Filter& filter, Hashes hashes, std::uint8_t* hits);
  /// Returns false, with nothing changed, if that would take a counter below zero.
  [[nodiscard]] static bool remove(Filter& filter, Hashes hashes);

  /// How another filter differs in what a merge needs alike; empty if it does not.
  static std::string mismatch(const Filter& filter, KeyType type, TextMatching matching,
                              const FilterShape& shape);
  static std::string_view mismatch(KeyOrigin one, KeyOrigin other);
  /// Merges in some of such a filter's words, from `offset` on.
  static void merge_words(Filter& filter, std::size_t offset, std::span<const std::uint64_t> other);
  /// Takes on this promise if its rate is the higher.
  static void loosen_promise(Filter& filter, std::uint64_t capacity, double rate) noexcept;

  /// Gives the fill, or throws LimitExceeded if the filter is overfull. The message names the capacity
  /// needed, for which a filter with hardly a bit left clear needs `most_keys`, a bound from elsewhere.
  static FilterFill require_room(const Filter& filter, std::optional<double> most_keys = std::nullopt);
};

}  // namespace bitsieve
