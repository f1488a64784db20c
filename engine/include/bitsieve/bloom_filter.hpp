/// Bloom filters: never a false "no", and a false "yes" at the rate that was asked for.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "bitsieve/error.hpp"
#include "bitsieve/filter.hpp"

namespace bitsieve {

template <class Key>
concept TextKey = std::same_as<Key, std::string_view> || std::same_as<Key, std::string>;

/// Integers hash by value whatever their width, a float equals its double, -0.0 equals 0.0, and NaN equals
/// NaN.
template <class Key>
concept FilterKey = TextKey<Key> || (std::integral<Key> && sizeof(Key) <= 8) || std::same_as<Key, float> ||
                    std::same_as<Key, double> || std::same_as<Key, Ipv4>;

namespace detail {

template <FilterKey Key>
constexpr KeyType key_type_of() {
  if (TextKey<Key>) return KeyType::text;
  if (std::floating_point<Key>) return KeyType::floating;
  return std::integral<Key> ? KeyType::integer : KeyType::ipv4;
}

template <FilterKey Key>
Keys erase(std::span<const Key> keys) {
  KeyForm form = std::is_signed_v<Key> ? KeyForm::signed_integer : KeyForm::unsigned_integer;
  if (std::floating_point<Key>) form = KeyForm::floating;
  if (TextKey<Key>) form = std::same_as<Key, std::string> ? KeyForm::string : KeyForm::string_view;
  return {.data = keys.data(), .count = keys.size(), .width = sizeof(Key), .form = form};
}

}  // namespace detail

/// A Filter whose kind and key type are fixed. Each key costs a hash and shape().probes visits to memory.
/// Batches hash a register of keys at a time and overlap their cache misses; large ones run in parallel, in
/// the caller's TBB arena. Inserting past the capacity is allowed and raises the rate: see fill().
template <FilterKey Key, FilterKind Kind>
class BasicBloomFilter : public Filter {
 public:
  using Argument = std::conditional_t<TextKey<Key>, std::string_view, Key>;

  /// Empty, as in `BloomFilter<int> filter({.capacity = 1'000'000, .rate = 0.01})`.
  explicit BasicBloomFilter(const FilterSize& size)
      : Filter(detail::key_type_of<Key>(), plan_filter(Kind, size)) {}
  /// Not for Parquet's filter, whose file could not record the matching.
  BasicBloomFilter(const FilterSize& size, TextMatching matching)
    requires(Kind != FilterKind::parquet)
      : Filter(detail::key_type_of<Key>(), plan_filter(Kind, size), matching) {}

  /// Also throws BadInput if the file holds another kind or key type.
  [[nodiscard]] static BasicBloomFilter load(const Input& input) {
    return BasicBloomFilter(
        Kind == FilterKind::parquet ? load_parquet(input, detail::key_type_of<Key>()) : Filter::load(input),
        input.name);
  }
  [[nodiscard]] static BasicBloomFilter load(const std::filesystem::path& path) {
    return load(Input::file(path));
  }

  template <std::convertible_to<Argument> Given = Argument>
  void insert(const Given& key) {
    insert_key(one<Given>(key));
  }
  void insert_many(std::span<const Argument> keys) { insert_keys(detail::erase(keys)); }
  void insert_many(std::span<const std::string> keys)
    requires TextKey<Key>
  {
    insert_keys(detail::erase(keys));
  }

  template <std::convertible_to<Argument> Given = Argument>
  [[nodiscard]] bool may_contain(const Given& key) const {
    return test_key(one<Given>(key));
  }
  /// Writes 1 or 0 for each key. The two spans must be equally long.
  void may_contain_many(std::span<const Argument> keys, std::span<std::uint8_t> hits) const {
    test_keys(detail::erase(keys), hits);
  }
  void may_contain_many(std::span<const std::string> keys, std::span<std::uint8_t> hits) const
    requires TextKey<Key>
  {
    test_keys(detail::erase(keys), hits);
  }

  /// Undoes one insertion. Throws BadArgument if the filter surely lacks the key. Removing a key that was
  /// never inserted, and that the filter wrongly takes for present, can make it lose others.
  template <std::convertible_to<Argument> Given = Argument>
  void remove(const Given& key)
    requires(Kind == FilterKind::counting)
  {
    remove_keys(one<Given>(key));
  }
  void remove_many(std::span<const Argument> keys)
    requires(Kind == FilterKind::counting)
  {
    remove_keys(detail::erase(keys));
  }
  void remove_many(std::span<const std::string> keys)
    requires(Kind == FilterKind::counting && TextKey<Key>)
  {
    remove_keys(detail::erase(keys));
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the same, but returns the typed filter.
  BasicBloomFilter& operator|=(const Filter& other) {
    Filter::operator|=(other);
    return *this;
  }

 private:
  /// An integer keeps its own type, so that a wide or negative one is not cut down to Key's. Parquet's hashes
  /// depend on the width.
  template <class Given>
  using Held = std::conditional_t<std::integral<Key> && std::integral<Given> && Kind != FilterKind::parquet,
                                  Given, Argument>;
  template <class Given>
  static detail::Keys one(const Held<Given>& key) {
    return detail::erase<Held<Given>>({&key, 1});
  }

  BasicBloomFilter(Filter loaded, std::string_view name) : Filter(std::move(loaded)) {
    require(Kind, detail::key_type_of<Key>(), name);
  }
};

/// A classic filter with a hash function of your own for each probe: function objects that take a Key and
/// return an integer, which is taken modulo the number of bits. It keeps its rate only if they are good and
/// independent, and cannot be saved, as a file could not name them. Thread safety is as for Filter.
template <class Key, class... Hashes>
class CustomBloomFilter {
 public:
  explicit CustomBloomFilter(const FilterSize& size) : CustomBloomFilter(size, Hashes()...) {}
  /// For functions with state, such as a seed.
  CustomBloomFilter(const FilterSize& size, Hashes... hashes)
      : shape_(plan(size)), bits_(shape_.bits), hashes_(std::move(hashes)...) {}

  void insert(const Key& key) {
    std::apply([&](const Hashes&... hash) { (bits_.set(position(hash, key)), ...); }, hashes_);
  }
  [[nodiscard]] bool may_contain(const Key& key) const {
    return std::apply([&](const Hashes&... hash) { return (bits_[position(hash, key)] && ...); }, hashes_);
  }
  /// Throws BadArgument if the sizes differ.
  CustomBloomFilter& operator|=(const CustomBloomFilter& other) {
    bits_ |= other.bits_;
    return *this;
  }

  [[nodiscard]] const FilterShape& shape() const noexcept { return shape_; }
  [[nodiscard]] const Bitmap& bits() const noexcept { return bits_; }

 private:
  static FilterShape plan(FilterSize size) {
    if (size.hashes.value_or(sizeof...(Hashes)) != sizeof...(Hashes))
      throw BadArgument("hashes must be the number of hash functions");
    size.hashes = unsigned{sizeof...(Hashes)};
    return plan_filter(FilterKind::classic, size);
  }
  template <class Hash>
  [[nodiscard]] std::uint64_t position(const Hash& hash, const Key& key) const {
    return static_cast<std::uint64_t>(hash(key)) % shape_.bits;
  }

  FilterShape shape_;
  Bitmap bits_;
  std::tuple<Hashes...> hashes_;
};

namespace detail {

template <class Key, class... Hashes>
struct Classic : std::type_identity<CustomBloomFilter<Key, Hashes...>> {};
template <class Key>
struct Classic<Key> : std::type_identity<BasicBloomFilter<Key, FilterKind::classic>> {};

}  // namespace detail

/// The default: one cache line a key down to a rate of about 0.1%, and a few below that.
template <FilterKey Key>
using BloomFilter = BasicBloomFilter<Key, FilterKind::blocked>;

/// m bits and k hash functions: the library's, or those given.
template <class Key, class... Hashes>
using ClassicBloomFilter = detail::Classic<Key, Hashes...>::type;

/// Four times the size of a classic filter, and able to remove keys.
template <FilterKey Key>
using CountingBloomFilter = BasicBloomFilter<Key, FilterKind::counting>;

/// Parquet's split-block filter, bit for bit. Text is BYTE_ARRAY, and integers INT32 or INT64 by their width.
/// A file does not say which: with the wrong Key, or merged with a filter of another, it misses keys.
template <FilterKey Key>
  requires TextKey<Key> || (std::integral<Key> && sizeof(Key) >= 4)
using ParquetBloomFilter = BasicBloomFilter<Key, FilterKind::parquet>;

}  // namespace bitsieve
