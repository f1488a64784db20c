/// The exceptions that the library throws, besides std::bad_alloc and whatever a callback throws.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace bitsieve {

/// The base of them all. what() is one line, safe to show on a terminal.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call itself is wrong: a position out of range, too few inputs, options that conflict.
class BadArgument : public Error {
 public:
  using Error::Error;
};

/// An input holds something that it should not. what() begins "name:line: " where there is a line.
class BadInput : public Error {
 public:
  using Error::Error;
};

/// A filter or a stored set is cut short, fails a check, or is not of a format that this release knows.
class DamagedFile : public Error {
 public:
  using Error::Error;
};

/// A filter's capacity, or the memory cap, is too low for the job.
class LimitExceeded : public Error {
 public:
  LimitExceeded(const std::string& message, std::uint64_t needed) : Error(message), needed_(needed) {}
  /// The capacity in keys, or the cap in bytes, that the message names.
  [[nodiscard]] std::uint64_t needed() const noexcept { return needed_; }

 private:
  std::uint64_t needed_;
};

/// The system refused to open, read or write something.
class IoError : public Error {
 public:
  IoError(const std::string& message, std::error_code code) : Error(message), code_(code) {}
  [[nodiscard]] std::error_code code() const noexcept { return code_; }

 private:
  std::error_code code_;
};

/// A job's stop token was triggered.
class Cancelled : public Error {
 public:
  Cancelled() : Error("the job was cancelled") {}
};

/// `text` as messages show it: with control characters, invisible characters and invalid UTF-8 escaped,
/// and its middle left out if it has more than `max_bytes` bytes.
[[nodiscard]] std::string printable(std::string_view text, std::size_t max_bytes = 200);

}  // namespace bitsieve
