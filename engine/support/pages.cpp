#include "engine/support/pages.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace bitsieve {
namespace {

// AddressSanitizer knows nothing of mappings, so under it each ends in a stretch that it is told to guard.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t guard_bytes = 256;
void set_guard(void* start, std::size_t bytes, bool on) {
  (on ? __asan_poison_memory_region : __asan_unpoison_memory_region)(static_cast<char*>(start) + bytes,
                                                                     guard_bytes);
}
#else
constexpr std::size_t guard_bytes = 0;
void set_guard(void* /*start*/, std::size_t /*bytes*/, bool /*on*/) {}
#endif

}  // namespace

void* map_pages(std::size_t bytes) {
  if (bytes > SIZE_MAX / 2) throw std::bad_alloc();
  const std::size_t wanted =
      (bytes + guard_bytes + small_page_bytes - 1) / small_page_bytes * small_page_bytes;
  const std::size_t spare = wanted >= huge_page_bytes ? huge_page_bytes : 0;
  void* const mapped = mmap(nullptr, wanted + spare, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  char* start = static_cast<char*>(mapped);
  if (spare > 0) {
    const std::size_t before = (spare - (reinterpret_cast<std::uintptr_t>(mapped) % spare)) % spare;
    start += before;
    if (before > 0) munmap(mapped, before);
    munmap(start + wanted, spare - before);
    // Where huge pages are on for everything, they would make a sparsely used mapping fully resident.
    madvise(start, wanted, MADV_NOHUGEPAGE);
  }
  set_guard(start, bytes, true);
  return start;
}

void unmap_pages(void* start, std::size_t bytes) noexcept {
  if (start == nullptr || bytes == 0) return;
  set_guard(start, bytes, false);
  munmap(start, bytes + guard_bytes);
}

void* remap_pages(void* start, std::size_t bytes, std::size_t new_bytes) {
  if (start == nullptr) return map_pages(new_bytes);
  set_guard(start, bytes, false);
  void* const moved = mremap(start, bytes + guard_bytes, new_bytes + guard_bytes, MREMAP_MAYMOVE);
  if (moved == MAP_FAILED) throw std::bad_alloc();
  if (bytes < huge_page_bytes && new_bytes >= huge_page_bytes)
    madvise(moved, new_bytes + guard_bytes, MADV_NOHUGEPAGE);
  set_guard(moved, new_bytes, true);
  return moved;
}

void touch_pages(std::span<char> pages) noexcept {
  if (madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE) == 0) return;  // From Linux 5.14.
  for (std::size_t at = 0; at < pages.size(); at += small_page_bytes) pages[at] = 0;
}

void discard_pages(void* start, std::size_t bytes) noexcept { madvise(start, bytes, MADV_DONTNEED); }

void prefer_huge_pages(void* start, std::size_t bytes) noexcept { madvise(start, bytes, MADV_HUGEPAGE); }

void convert_to_huge_pages(void* start, std::size_t bytes) noexcept {
  constexpr int collapse = 25;  // MADV_COLLAPSE, from Linux 6.1; glibc 2.36 does not name it.
  prefer_huge_pages(start, bytes);
  madvise(start, bytes, collapse);
}

}  // namespace bitsieve
