#include "engine/pipeline/tape.hpp"

namespace bitsieve {
namespace {

[[noreturn]] void throw_damaged() { throw Error("a temporary file does not hold what was written to it"); }

}  // namespace

void Tape::append_exactly(std::string_view bytes) {
  while (!bytes.empty()) {
    if (room() == 0) {
      store_page(false);
      if (!page_) page_ = workspace_->pool.take();
      at_ = page_.get() + link_bytes;
      end_ = page_.get() + workspace_->pool.page_bytes();
      size_ += room();
    }
    const std::size_t copied = bytes.copy(at_, room());
    at_ += copied;
    bytes.remove_prefix(copied);
  }
}

void Tape::store_page(bool last) {
  if (!page_) return;
  SpillFile& spill = workspace_->spill;
  const PagePool& pool = workspace_->pool;
  if (medium_ == Medium::memory_first &&
      (spill.size() > 0 || pool.bytes_in_use() > workspace_->budget.store_bytes))
    medium_ = Medium::disk;
  if (medium_ != Medium::disk) {
    resident_.push_back(std::move(page_));
    return;
  }
  const std::uint64_t offset =
      next_offset_ ? * next_offset_ : first_offset_ = spill.claim_page(pool.page_bytes());
  const std::uint64_t next = last ? 0 : spill.claim_page(pool.page_bytes());
  next_offset_ = next;
  store(page_.get(), next);
  spill.write_at(offset, {page_.get(), at_});
}

void Tape::close() {
  size_ -= room();
  store_page(true);
  page_.reset();
  at_ = end_ = nullptr;
}

std::uint64_t TapeReader::long_number() {
  const auto next_byte = [this] {
    if (at_ == end_) load_page();
    return *at_++;
  };
  const std::optional<std::uint64_t> number =
      take_number([&] { return load<std::uint16_t>(std::array{next_byte(), next_byte()}.data()); });
  if (!number) throw_damaged();
  return *number;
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
  if (unloaded_ == 0) throw_damaged();
  Workspace& workspace = *tape_->workspace_;
  const std::size_t size = std::min(unloaded_, workspace.pool.page_bytes() - Tape::link_bytes);
  if (const std::size_t page = loaded_pages_++; page < tape_->resident_.size()) {
    page_ = tape_->resident_[page];
  } else {
    if (page == tape_->resident_.size()) page_ = workspace.pool.take();
    Extent extent{.begin = offset_, .end = offset_ + Tape::link_bytes + size};
    workspace.spill.take(extent, {page_.get(), Tape::link_bytes + size});
    if (pass_ == Pass::last) {
      if (workspace.uncaches_spill())
        workspace.spill.uncache({.begin = offset_, .end = offset_ + workspace.pool.page_bytes()});
      workspace.spill.free_page(offset_);
    }
    offset_ = load<std::uint64_t>(page_.get());
  }
  at_ = page_.get() + Tape::link_bytes;
  end_ = at_ + size;
  unloaded_ -= size;
}

}  // namespace bitsieve
