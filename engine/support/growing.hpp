#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "engine/support/pages.hpp"
#include "engine/support/short_texts.hpp"
#include "engine/support/unaligned.hpp"

namespace bitsieve {

/// A vector of plain values whose memory comes straight from the system. Unlike std::vector it never holds
/// two copies while it grows, and what it gives back is really gone, which the memory cap relies on. Once
/// it has memory, text_slack bytes past its room may be read or overwritten.
template <class T>
class Growing {
 public:
  Growing() = default;
  Growing(Growing&& other) noexcept { swap(other); }
  Growing& operator=(Growing&& other) noexcept {
    swap(other);
    return *this;
  }
  Growing(const Growing&) = delete;
  Growing& operator=(const Growing&) = delete;
  ~Growing() { unmap_pages(data_, bytes_); }

  [[nodiscard]] T* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] std::span<T> span() const noexcept { return {data_, size_}; }
  T& operator[](std::size_t i) const noexcept { return data_[i]; }

  /// The end, with room for `count` more. Write there, then call grow_to().
  T* room(std::size_t count) {
    if (const std::size_t needed = ((size_ + count) * sizeof(T)) + text_slack; needed > bytes_) {
      const std::size_t bytes = std::max({needed, 2 * bytes_, 16 * small_page_bytes});
      data_ = static_cast<T*>(remap_pages(data_, bytes_, bytes));
      bytes_ = bytes;
    }
    return data_ + size_;
  }
  void grow_to(const T* end) noexcept { size_ = static_cast<std::size_t>(end - data_); }
  /// New elements have any value.
  T* resize(std::size_t count) {
    room(count - std::min(count, size_));
    size_ = count;
    return data_;
  }

  void push_back(T value) {
    *room(1) = value;
    ++size_;
  }
  void append(std::span<const T> values) {
    if (values.empty()) return;
    std::memcpy(room(values.size()), values.data(), values.size_bytes());
    size_ += values.size();
  }

  /// Also gives the memory back if there were more than `usual` elements.
  void clear(std::size_t usual = SIZE_MAX) noexcept {
    if (std::exchange(size_, 0) > usual) unmap_pages(std::exchange(data_, nullptr), std::exchange(bytes_, 0));
  }

  void swap(Growing& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(bytes_, other.bytes_);
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
};

using Bytes = Growing<char>;

template <class Plain>
void append_value(Plain value, Bytes& out) {
  out.append(bytes_of(value));
}

inline std::string_view view_of(const Bytes& bytes) { return {bytes.data(), bytes.size()}; }

}  // namespace bitsieve
