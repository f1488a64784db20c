#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace bitsieve::test {

/// An array between two inaccessible pages, so that a kernel that strays crashes the test. It touches the
/// one behind it, or with BITSIEVE_TEST_GUARD_IN_FRONT set the one before.
template <class T>
class Guarded {
 public:
  explicit Guarded(std::size_t count) : count_(count) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t usable = ((count * sizeof(T) / page) + 1) * page;
    bytes_ = usable + (2 * page);
    mapping_ = mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* const start = static_cast<char*>(mapping_) + page;
    if (mapping_ == MAP_FAILED || mprotect(start, usable, PROT_READ | PROT_WRITE) != 0)
      throw std::runtime_error("no guard page");
    static const bool in_front = std::getenv("BITSIEVE_TEST_GUARD_IN_FRONT") != nullptr;
    data_ = in_front ? reinterpret_cast<T*>(start) : reinterpret_cast<T*>(start + usable) - count;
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
