#include "engine/pipeline/key_spool.hpp"

#include <algorithm>

namespace bitsieve {

void KeySpool::commit(std::size_t slot) {
  for (Selection& selection = selections_[slot]; !selection.done();) {
    const std::span<const std::uint64_t> keys = selection.next().keys;
    count_ += keys.size();
    append({reinterpret_cast<const char*>(keys.data()), keys.size_bytes()});
  }
}

void KeySpool::append(std::string_view bytes) {
  // A sweep that reads from disk needs the pool for its window.
  SpillFile& spill = workspace_.spill;
  if (spill.size() > 0 || workspace_.pool.bytes_in_use() > workspace_.budget.store_bytes) {
    if (spilled_.empty()) spilled_.begin = spill.size();
    spill.append(bytes);
    spilled_.end = spill.size();
    return;
  }
  const std::size_t page_bytes = workspace_.pool.page_bytes();
  while (!bytes.empty()) {
    const std::size_t used = resident_bytes_ % page_bytes;
    if (used == 0) pages_.push_back(workspace_.pool.take());
    const std::size_t copied = bytes.copy(pages_.back().get() + used, page_bytes - used);
    resident_bytes_ += copied;
    bytes.remove_prefix(copied);
  }
}

void KeySpool::shrink_to(std::size_t bytes) {
  if (workspace_.pool.bytes_mapped() <= bytes) return;
  if (spilled_.empty()) spilled_.begin = workspace_.spill.size();
  for (const std::shared_ptr<char>& page : std::exchange(pages_, {})) {
    const std::size_t size = std::min(resident_bytes_, workspace_.pool.page_bytes());
    workspace_.spill.append({page.get(), size});
    resident_bytes_ -= size;
  }
  spilled_.end = workspace_.spill.size();
  workspace_.pool.release();
}

void KeySpool::for_each_batch(const std::function<void(std::span<const std::uint64_t>)>& visit) {
  constexpr std::size_t key_bytes = sizeof(std::uint64_t);
  const auto give = [&](const void* keys, std::size_t bytes) {
    visit({static_cast<const std::uint64_t*>(keys), bytes / key_bytes});
    workspace_.monitor.tick();
  };
  std::size_t left = resident_bytes_;
  for (const std::shared_ptr<char>& page : pages_) {
    const std::size_t size = std::min(left, workspace_.pool.page_bytes());
    give(page.get(), size);
    left -= size;
  }
  constexpr std::size_t step = std::size_t{1} << 20;
  const Buffer<char> buffer(step);
  for (Extent rest = spilled_; !rest.empty();) {
    const std::size_t size = std::min(step, rest.end - rest.begin);
    workspace_.spill.take(rest, {buffer.data(), size});
    give(buffer.data(), size);
  }
}

}  // namespace bitsieve
