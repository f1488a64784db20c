#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace bitsieve::test {

/// An array that ends at an inaccessible page, so that a kernel that overruns it crashes the test.
template <class T>
class Guarded {
 public:
  explicit Guarded(std::size_t count) : count_(count) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    bytes_ = ((count * sizeof(T) / page) + 2) * page;
    mapping_ = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* const guard = static_cast<char*>(mapping_) + bytes_ - page;
    if (mapping_ == MAP_FAILED || mprotect(guard, page, PROT_NONE) != 0)
      throw std::runtime_error("no guard page");
    data_ = reinterpret_cast<T*>(guard) - count;
  }
  explicit Guarded(const std::vector<T>& values) : Guarded(values.size()) {
    std::ranges::copy(values, data_);
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() { munmap(mapping_, bytes_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::vector<T> first(std::size_t count) const { return {data_, data_ + count}; }
  [[nodiscard]] std::vector<T> all() const { return first(count_); }

 private:
  std::size_t count_;
  std::size_t bytes_;
  void* mapping_;
  T* data_;
};

}  // namespace bitsieve::test
