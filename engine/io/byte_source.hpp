// A stream of bytes, whatever is behind it.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "bitsieve/input.hpp"

namespace bitsieve {

/// A fault in the bytes, found below the layer that knows the line. That layer makes a BadInput or
/// DamagedFile of it.
class StreamFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require_intact(bool condition, const char* fault) {
  if (!condition) throw StreamFault(fault);
}

/// For one thread at a time, except for read_reserved() and uncache_behind().
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// Reads some bytes, or nullopt at the end. Gives 0 if there are none yet, as when a pipe has been idle for
  /// a moment, so that the caller can look up from waiting.
  std::optional<std::size_t> read(std::span<char> out);

  /// Whether the unread bytes begin with `pattern`, in which '?' stands for any byte. Reads ahead only while
  /// more bytes could make a difference, as a pipe's writer may be waiting for an answer.
  bool opens_with(std::string_view pattern, const std::function<void()>& waiting);
  /// What has been read ahead, which read() has yet to give.
  [[nodiscard]] std::string_view ahead() const { return ahead_; }
  void drop_ahead(std::size_t count) { ahead_.erase(0, count); }

  /// Sets aside the next `count` bytes, if they can be fetched later from any thread, and gives their offset.
  std::optional<std::uint64_t> reserve(std::size_t count) {
    return ahead_.empty() ? reserve_next(count) : std::nullopt;
  }
  virtual void read_reserved(std::uint64_t /*offset*/, std::span<char> /*out*/) const {}
  /// Lets the system's cache drop what lies some way before reserved bytes that have been read.
  virtual void uncache_behind(std::uint64_t /*offset*/, std::size_t /*count*/) const {}

  /// How much of the underlying file has been read or reserved.
  [[nodiscard]] virtual std::uint64_t bytes_consumed() const = 0;

 private:
  virtual std::optional<std::size_t> read_next(std::span<char> out) = 0;
  virtual std::optional<std::uint64_t> reserve_next(std::size_t /*count*/) { return std::nullopt; }

  std::string ahead_;
  bool ended_ = false;  // A terminal would go on reading after its end.
};

/// The input's bytes as they stand.
std::unique_ptr<ByteSource> open_bytes(const Input& input);

/// The status of the file behind an input, without opening it; nullopt for memory. Throws IoError if it is
/// missing, unreadable or a directory.
std::optional<struct stat> inspect(const Input& input);

}  // namespace bitsieve
