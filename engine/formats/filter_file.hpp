// The filter file, as docs/filter-format.md defines it.
#pragma once

#include <functional>
#include <memory>

#include "engine/io/exact_reader.hpp"
#include "engine/structures/filter_internals.hpp"

namespace bitsieve {

inline constexpr std::string_view filter_magic =
    "\x89"
    "BSIEVE\n";

/// Reads the header first, so that the caller can see what the rest would cost. Throws DamagedFile.
class FilterReader {
 public:
  /// Calls `waiting` between reads.
  explicit FilterReader(const Input& input, std::function<void()> waiting = [] {});

  /// For a bare Parquet filter, which records neither.
  FilterReader(
      const Input& input, KeyType type, TextMatching matching, std::function<void()> waiting = [] {});

  [[nodiscard]] KeyType key_type() const { return type_; }
  [[nodiscard]] TextMatching matching() const { return matching_; }
  [[nodiscard]] const FilterShape& shape() const { return shape_; }
  [[nodiscard]] detail::KeyCells cells() const { return cells_; }

  /// The memory that the filter and an unusual decoder take together.
  [[nodiscard]] std::uint64_t bytes_needed() const;

  // Call at most one of these.
  Filter read();
  /// For a filter of the same shape, which a failure leaves half merged. Gives the origin of the keys read,
  /// which is for the caller to record.
  KeyOrigin merge_into(Filter& filter);

 private:
  /// Fills each piece that place(offset, words) gives, and passes it to take(offset, piece).
  template <class Place, class Take>
  void read_words(Place place, Take take);
  template <class Body>
  auto naming_faults(const Body& body) const;
  [[nodiscard]] std::unique_ptr<ByteSource> open(const Input& input) const;
  std::size_t read_bytes(std::span<char> out);
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string name_;
  std::function<void()> waiting_;
  /// That of its decoder, which outlives a move of the reader.
  std::shared_ptr<std::uint64_t> window_ = std::make_shared<std::uint64_t>(0);
  ExactReader bytes_;
  KeyType type_;
  TextMatching matching_;
  detail::KeyCells cells_;
  FilterShape shape_;
  std::optional<std::uint64_t> checksum_;
};

/// Leaves the commit to the caller.
void write_filter(const Filter& filter, Writer& writer);

}  // namespace bitsieve
