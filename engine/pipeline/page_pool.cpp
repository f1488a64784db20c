#include "engine/pipeline/page_pool.hpp"

#include <algorithm>

namespace bitsieve {

std::shared_ptr<char> PagePool::take() {
  std::unique_lock lock(mutex_);
  if (free_pages_.empty()) add_pages(next_stretch());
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

void PagePool::warm_up(std::size_t max_bytes) {
  const std::size_t wanted = std::min(bytes_in_use() / 16, 16 * huge_page_bytes);
  if (wanted < huge_page_bytes) return;
  std::unique_lock lock(mutex_);
  while (bytes_mapped() + huge_page_bytes <= std::min(bytes_in_use() + wanted, max_bytes)) {
    const std::span<char> stretch = next_stretch();
    lock.unlock();
    for (std::size_t at = 0; at < stretch.size(); at += small_page_bytes) stretch[at] = 0;
    lock.lock();
    add_pages(stretch);
  }
}

void PagePool::release() {
  free_pages_.clear();
  slabs_.clear();
  untouched_ = {};
  pages_ = 0;
}

std::span<char> PagePool::next_stretch() {
  if (untouched_.empty()) {
    // The first is too small for a huge page, which a small job would pay for and not fill.
    const std::size_t bytes =
        slabs_.empty() ? huge_page_bytes / 2 : std::min(slabs_.size(), std::size_t{32}) * huge_page_bytes;
    untouched_ = {slabs_.emplace_back(bytes).data(), bytes};
  }
  const std::span<char> stretch = untouched_.first(std::min(untouched_.size(), huge_page_bytes));
  untouched_ = untouched_.subspan(stretch.size());
  pages_ += stretch.size() / page_bytes_;
  // Room for every page, so that giving one back never allocates.
  if (free_pages_.capacity() < pages_) free_pages_.reserve(2 * pages_);
  return stretch;
}

void PagePool::add_pages(std::span<char> stretch) {
  for (std::size_t end = stretch.size(); end >= page_bytes_; end -= page_bytes_)
    free_pages_.push_back(&stretch[end - page_bytes_]);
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
