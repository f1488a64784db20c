#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "engine/io/byte_source.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// Reads a source by exact lengths, for binary formats. For one thread at a time, except for complete().
class ExactReader {
 public:
  /// Bytes of which the last may have yet to be fetched.
  struct Stretch {
    Bytes bytes;
    std::optional<std::uint64_t> deferred_offset;
    std::size_t deferred_bytes = 0;

    void clear() {
      bytes.clear();
      deferred_offset.reset();
    }
  };

  /// Calls `waiting` between reads.
  ExactReader(std::unique_ptr<ByteSource> source, std::function<void()> waiting)
      : source_(std::move(source)), waiting_(std::move(waiting)) {}

  /// These give the number of bytes, which is less than was asked for only at the end.
  std::size_t read(std::span<char> out);
  /// Leaves many bytes of a regular file to complete(), after which the stretch must not be added to.
  std::size_t append(std::size_t count, Stretch& out);
  /// May be called for many stretches at once.
  void complete(Stretch& stretch) const;

  /// Some of the next bytes, which stay unread; none at the end.
  [[nodiscard]] std::string_view peek() {
    refill();
    return unread_;
  }
  [[nodiscard]] bool at_end() { return !refill(); }
  [[nodiscard]] std::uint64_t bytes_consumed() const { return source_->bytes_consumed(); }

 private:
  static constexpr std::size_t buffer_bytes = 16384;

  /// False at the end.
  bool refill();
  std::optional<std::size_t> read_some(std::span<char> out);

  std::unique_ptr<ByteSource> source_;
  std::function<void()> waiting_;
  std::vector<char> buffer_ = std::vector<char>(buffer_bytes);
  std::string_view unread_;
};

}  // namespace bitsieve
