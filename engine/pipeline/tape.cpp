#include "engine/pipeline/tape.hpp"

namespace bitsieve {

void Tape::append_across_pages(std::string_view bytes) {
  const std::size_t page_bytes = workspace_->pool.page_bytes();
  while (!bytes.empty()) {
    if (room() == 0) {
      if (medium_ == Medium::disk) {
        const std::uint64_t next = workspace_->spill.claim_page(page_bytes);
        if (pages_.empty()) first_offset_ = next;
        write_page(next);
      }
      if (medium_ == Medium::memory || pages_.empty()) pages_.push_back(workspace_->pool.take());
      at_ = pages_.back().get() + link_bytes;
      end_ = pages_.back().get() + page_bytes;
      size_ += room();
    }
    const std::size_t copied = bytes.copy(at_, room());
    at_ += copied;
    bytes.remove_prefix(copied);
  }
}

void Tape::write_page(std::uint64_t next) {
  const std::uint64_t offset = std::exchange(last_offset_, next);
  if (pages_.empty()) return;
  std::memcpy(pages_.back().get(), &next, link_bytes);
  workspace_->spill.write_at(offset, {pages_.back().get(), at_});
}

void Tape::close() {
  size_ -= room();
  if (medium_ == Medium::disk) {
    write_page(0);
    pages_.clear();
  }
  at_ = end_ = nullptr;
}

std::uint64_t TapeReader::long_number() {
  const auto next_byte = [this] {
    if (at_ == end_) load_page();
    return std::uint64_t{static_cast<unsigned char>(*at_++)};
  };
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 15) {
    const std::uint64_t low = next_byte();
    const std::uint64_t high = next_byte();
    number |= (low | ((high & 0x7F) << 8)) << shift;
    if (high < 0x80) return number;
  }
}

void TapeReader::cross_pages(std::size_t size, Bytes* out) {
  while (size > 0) {
    if (at_ == end_) load_page();
    const std::size_t piece = std::min(size, left());
    if (out != nullptr) out->append({at_, piece});
    at_ += piece;
    size -= piece;
  }
}

void TapeReader::load_page() {
  if (unloaded_ == 0) throw Error("a temporary file does not hold what was written to it");
  Workspace& workspace = *tape_->workspace_;
  const std::size_t size = std::min(unloaded_, workspace.pool.page_bytes() - Tape::link_bytes);
  if (tape_->medium_ == Tape::Medium::memory) {
    page_ = tape_->pages_[offset_++];
  } else {
    if (!page_) page_ = workspace.pool.take();
    Extent extent{.begin = offset_, .end = offset_ + Tape::link_bytes + size};
    workspace.spill.take(extent, {page_.get(), Tape::link_bytes + size});
    if (pass_ == Pass::last) workspace.spill.free_page(offset_);
    std::memcpy(&offset_, page_.get(), Tape::link_bytes);
  }
  at_ = page_.get() + Tape::link_bytes;
  end_ = at_ + size;
  unloaded_ -= size;
}

}  // namespace bitsieve
