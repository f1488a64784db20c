#pragma once

#include "engine/formats/stored_reader.hpp"
#include "engine/support/pages.hpp"
#include "kernels/kernels.hpp"

namespace bitsieve {

/// Takes natural numbers, in either of two forms. The spans are valid during the call.
class ValueSink {
 public:
  ValueSink() = default;
  ValueSink(const ValueSink&) = delete;
  ValueSink& operator=(const ValueSink&) = delete;
  virtual ~ValueSink() = default;

  /// A bit for each value from `first`, which is a multiple of 64.
  virtual void add_words(std::uint64_t first, std::span<const std::uint64_t> words) = 0;
  virtual void add_values(std::span<const std::uint64_t> values) = 0;
};

/// Calls visit(values) for the ones in `words`, a few thousand at a time.
void for_each_value(std::uint64_t first, std::span<const std::uint64_t> words,
                    const std::function<void(std::span<const std::uint64_t>)>& visit);

/// Checks what a piece holds, and hands it on in the file's order. For one thread at a time.
class StoredDecoder {
 public:
  /// The most values in one call.
  static constexpr std::size_t max_values = 2 * std::size_t{roaring::max_array_values};

  /// Throws StreamFault, and BadInput for a value above `largest`.
  void decode(const StoredPiece& piece, const Input& input, SetFormat format, std::uint64_t largest,
              ValueSink& sink);

 private:
  template <class Value>
  void decode_bare(const StoredPiece& piece);
  void decode_array(const roaring::Container& container, const char* payload);
  void decode_bitset(const roaring::Container& container, const char* payload);
  void decode_runs(const roaring::Container& container, const char* payload);
  void flush_values(std::uint64_t highest);
  void flush_rising_values();
  void give_words(std::uint64_t base);
  void check_limit(std::uint64_t value) const;

  Buffer<std::uint64_t> values_{max_values + kernels::slack};
  std::size_t count_ = 0;
  Buffer<std::uint64_t> words_{roaring::container_words};
  std::string_view name_;
  std::uint64_t largest_ = 0;
  ValueSink* sink_ = nullptr;
};

}  // namespace bitsieve
