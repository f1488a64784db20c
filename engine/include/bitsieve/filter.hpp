/// A Bloom filter of any kind and key type. To insert and look up keys, use the classes of bloom_filter.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "bitsieve/bitmap.hpp"
#include "bitsieve/filter_shape.hpp"
#include "bitsieve/input.hpp"
#include "bitsieve/key_type.hpp"
#include "bitsieve/output.hpp"

namespace bitsieve {

/// How full a filter is, judged from its bits. Repeated keys do not fill it.
struct FilterFill {
  std::uint64_t estimated_keys = 0;
  /// The chance that it takes an absent key for present, as it now stands.
  double present_rate = 0;
  /// Whether that is above twice the promised rate. Such a filter cannot be saved.
  bool overfull = false;
};

namespace detail {

enum class KeyForm : std::uint8_t { unsigned_integer, signed_integer, floating, string_view, string };

/// An array of keys, with its type erased.
struct Keys {
  const void* data;
  std::size_t count;
  std::size_t width;
  KeyForm form;
};

/// Of how many cells of a table a job made each text key.
struct KeyCells {
  /// The count for the lines of a list that has TABs, which may or may not join fields.
  static constexpr std::uint32_t any = 0;

  std::uint32_t count = 1;
  /// Set if they are a whole CSV row, and not fields joined by TAB.
  std::optional<char> delimiter{};

  /// Those that trimming keeps apart.
  [[nodiscard]] std::uint32_t fields() const noexcept { return delimiter || count == any ? 1 : count; }

  friend bool operator==(const KeyCells&, const KeyCells&) = default;
};

}  // namespace detail

/// Owns its bits. Const calls may run concurrently; a change needs exclusive access. A call that throws
/// changes nothing. A filter that has been moved from may only be assigned to or destroyed.
class Filter {
 public:
  /// Empty. Throws BadArgument if plan_filter() could not have given the shape.
  Filter(KeyType type, const FilterShape& shape, TextMatching matching = {});

  /// Throws DamagedFile unless the input is a whole filter file with right checksums.
  [[nodiscard]] static Filter load(const Input& input);
  [[nodiscard]] static Filter load(const std::filesystem::path& path) { return load(Input::file(path)); }
  /// A bare Parquet filter, whose keys are as you say. It promises no rate, and damage to its bits cannot
  /// show.
  [[nodiscard]] static Filter load_parquet(const Input& input, KeyType type, TextMatching matching = {});
  /// The same keys give the same bytes on every machine. Throws LimitExceeded if the filter is overfull.
  void save(const Output& output) const;
  void save(const std::filesystem::path& path) const { save(Output::file(path)); }

  [[nodiscard]] KeyType key_type() const noexcept { return type_; }
  /// Applied to every text key that is inserted or looked up.
  [[nodiscard]] TextMatching matching() const noexcept { return matching_; }
  [[nodiscard]] const FilterShape& shape() const noexcept { return shape_; }

  // These are linear in the filter's size.

  [[nodiscard]] FilterFill fill() const;
  [[nodiscard]] std::uint64_t estimated_keys() const { return fill().estimated_keys; }
  [[nodiscard]] double present_rate() const { return fill().present_rate; }
  /// Adds the keys of a filter with the same kind, key type, matching, bits and probes; else throws
  /// BadArgument. Of two different promises, the one with the higher rate stands.
  Filter& operator|=(const Filter& other);
  [[nodiscard]] bool operator==(const Filter& other) const noexcept = default;

 protected:
  /// Throws BadInput unless this filter, called `name`, is of this kind and key type.
  void require(FilterKind kind, KeyType type, std::string_view name) const;
  void insert_key(const detail::Keys& key);
  [[nodiscard]] bool test_key(const detail::Keys& key) const;
  void insert_keys(const detail::Keys& keys);
  void test_keys(const detail::Keys& keys, std::span<std::uint8_t> hits) const;
  void remove_keys(const detail::Keys& keys);

 private:
  friend class FilterInternals;

  KeyType type_;
  TextMatching matching_;
  detail::KeyCells cells_;
  FilterShape shape_;
  Bitmap bits_;
};

}  // namespace bitsieve
