// Plain values as bytes, at any alignment.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>

namespace bitsieve {

/// The value at `index` of an array of them.
template <class Plain>
Plain load(const char* from, std::size_t index = 0) {
  Plain value{};
  std::memcpy(&value, from + (index * sizeof value), sizeof value);
  return value;
}

template <class Plain>
void store(char* to, Plain value) {
  std::memcpy(to, &value, sizeof value);
}

/// Valid for as long as the value is.
template <class Plain>
std::string_view bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Plain>
std::string_view contents_of(std::span<Plain> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}
template <class Plain>
std::span<char> room_in(std::span<Plain> values) {
  return {reinterpret_cast<char*>(values.data()), values.size_bytes()};
}

}  // namespace bitsieve
