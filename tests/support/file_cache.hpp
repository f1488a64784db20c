// What the system's cache holds of a file.
#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "engine/io/file.hpp"

namespace bitsieve::test {

inline File opened(const std::filesystem::path& path) {
  File file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_io_error(path.native(), "cannot open");
  return file;
}

inline std::size_t cached_bytes(const std::filesystem::path& path) {
  const File file = opened(path);
  const std::size_t size = std::filesystem::file_size(path);
  const auto page = static_cast<std::size_t>(getpagesize());
  std::vector<unsigned char> pages((size + page - 1) / page);
  void* const mapped = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  EXPECT_EQ(mincore(mapped, size, pages.data()), 0);
  munmap(mapped, size);
  return page *
         static_cast<std::size_t>(std::ranges::count_if(pages, [](auto flags) { return flags % 2 != 0; }));
}

/// Gives whether that has left none of it in memory.
inline bool move_to_disk(const std::filesystem::path& path) {
  const File file = opened(path);
  fsync(file.descriptor());
  posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
  return cached_bytes(path) == 0;
}

}  // namespace bitsieve::test
