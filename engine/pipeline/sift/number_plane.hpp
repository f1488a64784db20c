#pragma once

#include <optional>

#include "engine/pipeline/sift/key_table.hpp"
#include "engine/support/pages.hpp"

namespace bitsieve {

/// A number as the sifter's key: its eight bytes, and a ninth if it is negative. Returns the end.
inline char* put_number_key(std::uint64_t value, bool negative, char* out) {
  store(out, value);
  out[sizeof value] = '-';
  return out + sizeof value + (negative ? 1 : 0);
}
inline constexpr std::size_t max_number_key_bytes = sizeof(std::uint64_t) + 1;

/// A bit for each small number, which takes over from the tables once they hold many. For one thread at a
/// time.
class NumberPlane {
 public:
  /// A plane of at most `max_bytes` with the tables' small numbers, if that is most of their keys and it
  /// would be no more than a few times their size.
  static std::optional<NumberPlane> if_it_pays(std::span<const KeyTable> tables, std::uint64_t table_bytes,
                                               std::uint64_t max_bytes);

  [[nodiscard]] std::uint64_t bytes() const { return limit_ / 8; }
  /// May be called at any time.
  [[nodiscard]] bool covers(std::string_view key) const {
    return key.size() == sizeof(std::uint64_t) && value_of(key) < limit_;
  }
  /// Sets the fates of these rows, which it covers, in order.
  void sift(SiftBatch& batch, std::span<const std::uint32_t> rows, bool adds);

 private:
  explicit NumberPlane(std::uint64_t limit) : limit_(limit) {}

  static std::uint64_t value_of(std::string_view key) { return load<std::uint64_t>(&key.front()); }

  std::uint64_t limit_;
  Buffer<std::uint64_t> words_;
};

}  // namespace bitsieve
