// ThreadSanitizer does not follow mremap, and would blame a new mapping for what was done at its address
// before.
#include <sys/mman.h>

#include <cstring>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" void* mremap(void* start, std::size_t bytes, std::size_t new_bytes, int /*flags*/, ...) noexcept {
  void* const moved = mmap(nullptr, new_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (moved == MAP_FAILED) return moved;
  std::memcpy(moved, start, bytes);
  munmap(start, bytes);
  return moved;
}
