#include "engine/pipeline/page_pool.hpp"

#include <algorithm>

namespace bitsieve {

std::shared_ptr<char> PagePool::take() {
  std::unique_lock lock(mutex_);
  if (free_pages_.empty()) add_slab();
  char* const page = free_pages_.back();
  free_pages_.pop_back();
  lock.unlock();
  bytes_in_use_ += page_bytes_;
  return {page, [this](char* freed) {
            bytes_in_use_ -= page_bytes_;
            const std::scoped_lock guard(mutex_);
            free_pages_.push_back(freed);
          }};
}

void PagePool::release() {
  free_pages_.clear();
  slabs_.clear();
  pages_ = 0;
}

void PagePool::add_slab() {
  // The first is too small for a huge page, which a small job would pay for and not fill.
  const std::size_t bytes =
      slabs_.empty() ? huge_page_bytes / 2 : std::min(slabs_.size(), std::size_t{32}) * huge_page_bytes;
  char* const slab = slabs_.emplace_back(bytes).data();
  pages_ += bytes / page_bytes_;
  // Room for every page, so that giving one back never allocates.
  if (free_pages_.capacity() < pages_) free_pages_.reserve(2 * pages_);
  for (std::size_t end = bytes; end >= page_bytes_; end -= page_bytes_)
    free_pages_.push_back(slab + end - page_bytes_);
}

void PageCarver::need(std::size_t bytes) {
  if (room_ >= bytes) return;
  page_ = pool_->take();
  room_ = pool_->page_bytes();
}

std::size_t PageCarver::room() {
  need(std::max(alignment, pool_->page_bytes() / 64));
  return room_;
}

std::shared_ptr<char> PageCarver::take(std::size_t bytes) {
  bytes = (bytes + alignment - 1) / alignment * alignment;
  need(bytes);
  char* const piece = page_.get() + (pool_->page_bytes() - room_);
  room_ -= bytes;
  return {page_, piece};
}

void PageCarver::finish() {
  page_.reset();
  room_ = 0;
}

}  // namespace bitsieve
