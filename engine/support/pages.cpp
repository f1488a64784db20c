#include "engine/support/pages.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace bitsieve {

void* map_pages(std::size_t bytes) {
  if (bytes > SIZE_MAX / 2) throw std::bad_alloc();
  const std::size_t wanted = (bytes + small_page_bytes - 1) / small_page_bytes * small_page_bytes;
  const std::size_t spare = wanted >= huge_page_bytes ? huge_page_bytes : 0;
  void* const mapped = mmap(nullptr, wanted + spare, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  if (spare == 0) return mapped;

  const std::size_t before = (spare - (reinterpret_cast<std::uintptr_t>(mapped) % spare)) % spare;
  char* const start = static_cast<char*>(mapped) + before;
  unmap_pages(mapped, before);
  unmap_pages(start + wanted, spare - before);
  // Where huge pages are on for everything, they would make a sparsely used mapping fully resident.
  madvise(start, wanted, MADV_NOHUGEPAGE);
  return start;
}

void unmap_pages(void* start, std::size_t bytes) noexcept {
  if (start != nullptr && bytes != 0) munmap(start, bytes);
}

void* remap_pages(void* start, std::size_t bytes, std::size_t new_bytes) {
  if (start == nullptr) return map_pages(new_bytes);
  void* const moved = mremap(start, bytes, new_bytes, MREMAP_MAYMOVE);
  if (moved == MAP_FAILED) throw std::bad_alloc();
  if (bytes < huge_page_bytes && new_bytes >= huge_page_bytes) madvise(moved, new_bytes, MADV_NOHUGEPAGE);
  return moved;
}

void prefer_huge_pages(void* start, std::size_t bytes) noexcept { madvise(start, bytes, MADV_HUGEPAGE); }

void convert_to_huge_pages(void* start, std::size_t bytes) noexcept {
  constexpr int collapse = 25;  // MADV_COLLAPSE, from Linux 6.1; glibc 2.36 does not name it.
  prefer_huge_pages(start, bytes);
  madvise(start, bytes, collapse);
}

}  // namespace bitsieve
