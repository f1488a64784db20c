// Memory straight from the system: zeroed, and resident only once touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace bitsieve {

enum class PageSize : std::uint8_t { huge, small };
inline constexpr std::size_t small_page_bytes = std::size_t{4} << 10;
inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Aligned to a huge page if it is at least that large. Throws std::bad_alloc.
void* map_pages(std::size_t bytes);
void unmap_pages(void* start, std::size_t bytes) noexcept;
/// Grows a mapping, or makes one if `start` is null. Its contents move without being copied.
void* remap_pages(void* start, std::size_t bytes, std::size_t new_bytes);

/// Makes fresh pages resident, in one call where the system has one.
void touch_pages(std::span<char> pages) noexcept;
/// Makes them fresh again. Unlike unmapping, several threads can do this at once.
void discard_pages(void* start, std::size_t bytes) noexcept;

/// Asks for huge pages. They make first touches and random access cheaper, but one write costs 2 MiB.
void prefer_huge_pages(void* start, std::size_t bytes) noexcept;
/// The same, also for the parts already touched.
void convert_to_huge_pages(void* start, std::size_t bytes) noexcept;

/// Working memory that grows on demand, so that small jobs stay small.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t count, PageSize pages = PageSize::huge) { room_for(count, pages); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { unmap_pages(data_, bytes_); }

  /// The start of at least `count` elements. Growing loses the contents.
  T* room_for(std::size_t count, PageSize pages = PageSize::huge) {
    if (count * sizeof(T) > bytes_) {
      // Fresh pages are slow to touch, so leave some room rather than grow by every small step.
      const std::size_t bytes = (count + (bytes_ == 0 ? 0 : count / 4)) * sizeof(T);
      unmap_pages(std::exchange(data_, nullptr), std::exchange(bytes_, 0));
      data_ = static_cast<T*>(map_pages(bytes));
      bytes_ = bytes;
      if (bytes >= huge_page_bytes && pages == PageSize::huge) prefer_huge_pages(data_, bytes);
    }
    return data_;
  }

  void discard() const noexcept { discard_pages(data_, bytes_); }

  [[nodiscard]] T* data() const noexcept { return data_; }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
  }

  T* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace bitsieve
