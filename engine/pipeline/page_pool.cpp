#include "engine/pipeline/page_pool.hpp"

#include <algorithm>

#include "engine/support/parallel.hpp"

namespace bitsieve {

std::shared_ptr<char> PagePool::take() {
  std::unique_lock lock(mutex_);
  if (free_pages_.empty()) add_pages(next_stretch(choice_.next()));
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
  const std::size_t used = bytes_in_use();
  if (used < huge_page_bytes) return;
  // Enough for a few threads' batches, and little that the job's end could leave unused.
  const std::size_t least_ahead = std::min(used, 3 * huge_page_bytes);
  const std::size_t ahead = std::clamp(used / 16, least_ahead, 16 * huge_page_bytes);
  std::unique_lock lock(mutex_);
  while (bytes_mapped() + huge_page_bytes <= std::min(bytes_in_use() + ahead, max_bytes)) {
    const PageSize size = choice_.next();
    const std::span<char> stretch = next_stretch(size);
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    touch_pages(stretch);
    const auto cost = std::chrono::duration_cast<PageChoice::Cost>(std::chrono::steady_clock::now() - start);
    lock.lock();
    choice_.record(size, cost);
    add_pages(stretch);
  }
}

void PagePool::release() {
  constexpr std::size_t worth_sharing = 16 * huge_page_bytes;
  try {
    // Giving back small pages takes 0.1 s a GB, which the threads can share.
    if (bytes_mapped() >= worth_sharing)
      parallel_ranges(slabs_.size(), [this](std::size_t begin, std::size_t end) {
        for (const Buffer<char>& slab : std::span(slabs_).subspan(begin, end - begin)) slab.discard();
      });
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the answer may be in place, and one
                                     // thread will do.
  }
  free_pages_.clear();
  slabs_.clear();
  untouched_ = {};
  pages_ = 0;
}

std::span<char> PagePool::next_stretch(PageSize size) {
  std::span<char>& untouched = untouched_[static_cast<std::size_t>(size)];
  if (untouched.empty()) {
    // The first is too small for a huge page, which a small job would pay for and not fill.
    const std::size_t bytes =
        slabs_.empty() ? huge_page_bytes / 2 : std::min(slabs_.size(), std::size_t{32}) * huge_page_bytes;
    untouched = {slabs_.emplace_back(bytes, size).data(), bytes};
  }
  const std::span<char> stretch = untouched.first(std::min(untouched.size(), huge_page_bytes));
  untouched = untouched.subspan(stretch.size());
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
