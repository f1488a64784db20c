#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/support/parallel.hpp"

namespace bitsieve {

/// One T for each thread of the arena that asks for one.
template <class T>
class PerThread {
 public:
  PerThread(unsigned threads, std::function<T()> make) : make_(std::move(make)), all_(threads) {}

  T& local() {
    std::unique_ptr<T>& own = all_[thread_index()];
    if (!own) own = std::make_unique<T>(make_());
    return *own;
  }

  /// Those made so far. Not while other threads may call local().
  [[nodiscard]] std::vector<T*> all() const {
    std::vector<T*> made;
    for (const std::unique_ptr<T>& each : all_) {
      if (each) made.push_back(each.get());
    }
    return made;
  }

 private:
  std::function<T()> make_;
  std::vector<std::unique_ptr<T>> all_;
};

}  // namespace bitsieve
