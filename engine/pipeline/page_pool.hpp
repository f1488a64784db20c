// The memory that holds a job's keys and tallies.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/support/page_choice.hpp"

namespace bitsieve {

/// Hands out pages of one size and reuses them, since fresh memory is slow to touch. Thread-safe.
class PagePool {
 public:
  explicit PagePool(std::size_t page_bytes) : page_bytes_(page_bytes) {}

  /// The page returns to the pool with its last owner, which the pool must outlive.
  std::shared_ptr<char> take();

  /// Touches fresh memory ahead of need, while the pool is growing and stays within `max_bytes`. A first
  /// touch can take milliseconds, so this is for a thread that holds up no other.
  void warm_up(std::size_t max_bytes);

  /// Gives all memory back to the system. No page may be in use.
  void release();

  /// Not while pages are being taken.
  [[nodiscard]] std::size_t bytes_mapped() const { return pages_ * page_bytes_; }
  [[nodiscard]] std::size_t page_bytes() const { return page_bytes_; }
  [[nodiscard]] std::size_t bytes_in_use() const { return bytes_in_use_.load(std::memory_order_relaxed); }

 private:
  /// Memory for some pages, from a slab.
  std::span<char> next_stretch(PageSize size);
  void add_pages(std::span<char> stretch);

  std::size_t page_bytes_;
  std::atomic<std::size_t> bytes_in_use_ = 0;
  std::mutex mutex_;
  std::vector<Buffer<char>> slabs_;
  std::vector<char*> free_pages_;
  /// The rest of the last slab of each size of page.
  std::array<std::span<char>, 2> untouched_;
  PageChoice choice_;
  std::size_t pages_ = 0;
};

/// Cuts pieces off the pool's pages, one after another. For one thread at a time.
class PageCarver {
 public:
  static constexpr std::size_t alignment = 64;

  explicit PageCarver(PagePool& pool) : pool_(&pool) {}

  /// The size of the largest piece that the present page gives, moving to a new one if little is left.
  std::size_t room();
  /// At most a page. The piece keeps its page from the pool.
  std::shared_ptr<char> take(std::size_t bytes);
  /// Lets go of the present page.
  void finish();

 private:
  void need(std::size_t bytes);

  PagePool* pool_;
  std::shared_ptr<char> page_;
  std::size_t room_ = 0;
};

}  // namespace bitsieve
