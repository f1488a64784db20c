#include "engine/pipeline/sift/key_index.hpp"

#include <utility>

namespace bitsieve {
namespace {

using Bucket = KeyIndex::Bucket;

/// Makes the buckets `first` and `first` + 1 of a larger index, where a tag's home is tag >> shift. Both are
/// copies with gaps for what is not at home there, which spares moving the slots one by one. Gives the marks
/// of what neither has.
std::uint64_t split(const Bucket& old, unsigned shift, std::uint32_t first, Bucket* pair) {
  std::uint64_t sides = 0;
#pragma GCC unroll 8
  for (std::size_t slot = 0; slot < Bucket::width; ++slot)
    sides |= std::uint64_t{std::min((old.tag(slot) >> shift) - first, 2U)} << (8 * slot);
  const std::uint64_t high = (sides & Bucket::each_slot) * 0xFF;
  const std::uint64_t neither = ((sides >> 1) & Bucket::each_slot) * 0xFF;
  pair[0] = {.slots = old.slots, .marks = old.marks & ~(high | neither)};
  pair[1] = {.slots = old.slots, .marks = old.marks & high};
  return old.marks & neither;
}

}  // namespace

void KeyIndex::add(std::uint32_t tag, KeyArena::Place place) {
  std::size_t at = home(tag);
  while ((*this)[at].is_full()) at = after(at);
  (*this)[at].add(tag, place);
}

// Both indexes are passed in order, so the old one's pages can serve the new one.
void KeyIndex::grow() {
  KeyIndex grown(*pool_);
  grown.buckets_ = std::max(2 * buckets_, first_buckets);
  const auto shift = static_cast<unsigned>(32 - std::countr_zero(grown.buckets_));
  std::vector<std::pair<std::uint32_t, KeyArena::Place>> wrapped;
  for (std::size_t first = 0; first < grown.buckets_; first += 2) {
    if ((first & (page_buckets() - 1)) == 0) grown.pages_.push_back(pool_->take());
    const std::size_t from = first / 2;
    static constexpr Bucket empty{};
    const Bucket& old = buckets_ == 0 ? empty : (*this)[from];
    constexpr std::size_t ahead = 32;  // The processor's own prefetching starts anew with each page.
    if (from + ahead < buckets_) __builtin_prefetch(&(*this)[from + ahead]);
    std::uint64_t strays = split(old, shift, static_cast<std::uint32_t>(first), &grown[first]);
    for (strays &= Bucket::each_slot; strays != 0; strays &= strays - 1) {
      const std::size_t slot = Bucket::first_slot(strays);
      // One from an earlier home finds room among the buckets made so far, as there are twice as many.
      if (grown.home(old.tag(slot)) < first) {
        grown.add(old.tag(slot), old.place(slot));
      } else {
        wrapped.emplace_back(old.tag(slot), old.place(slot));
      }
    }
    if (buckets_ > 0 && ((from + 1) & (page_buckets() - 1)) == 0) pages_[from >> page_bits_].reset();
  }
  for (const auto& [tag, place] : wrapped) grown.add(tag, place);
  *this = std::move(grown);
}

}  // namespace bitsieve
