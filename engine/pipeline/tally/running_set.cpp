#include "engine/pipeline/tally/running_set.hpp"

#include <algorithm>
#include <array>

#include "engine/formats/roaring.hpp"
#include "engine/support/active_kernels.hpp"

namespace bitsieve {

RunningSet::Entry* RunningSet::Intake::find(std::uint64_t base) {
  Entry* const end = set_.entries_.data() + set_.entries_.size();
  if (next_ != end && next_->base < base)
    next_ = std::ranges::lower_bound(next_, end, base, {}, &Entry::base);
  if (next_ == end || next_->base != base) return nullptr;
  next_->met = true;
  return next_++;
}

void RunningSet::Intake::add_words(std::uint64_t first, std::span<const std::uint64_t> words) {
  const kernels::Kernels& kernels = active_kernels();
  Entry* const entry = find(first);
  if (set_.step_ != Step::narrow) {
    std::uint64_t* const plane = entry != nullptr ? entry->words : set_.add(first, Entry::plane);
    if (plane == nullptr) {
      rest_.add_words(first, words);
    } else {
      kernels.words.combine(kernels::WordOp::either, plane, words.data(), words.size(), plane);
    }
  } else if (entry != nullptr && entry->count == Entry::plane) {
    kernels.words.combine(kernels::WordOp::both, entry->words, words.data(), words.size(), entry->words);
    std::fill(entry->words + words.size(), entry->words + roaring::container_words, 0);
  } else if (entry != nullptr) {
    std::uint16_t* const held = entry->quarters();
    const auto within = std::lower_bound(held, held + entry->count, 64 * words.size()) - held;
    entry->count = static_cast<std::uint32_t>(
        kernels.quarters.copy_set(entry->bytes(), static_cast<std::size_t>(within), words.data(), held));
  }
}

bool RunningSet::Intake::takes_quarters(std::uint64_t base, const char* quarters, std::size_t count) {
  const kernels::QuarterKernels& kernels = active_kernels().quarters;
  if (set_.step_ == Step::copy) {
    std::uint64_t* const room = set_.add(base, static_cast<std::uint32_t>(count));
    if (room != nullptr) std::memcpy(room, quarters, 2 * count);
    return room != nullptr;
  }
  Entry* const entry = find(base);
  if (set_.step_ == Step::unite) {
    std::uint64_t* plane = entry != nullptr ? entry->words : nullptr;
    if (plane == nullptr && count >= set_.values_worth_a_plane_) plane = set_.add(base, Entry::plane);
    if (plane != nullptr) kernels.set(quarters, count, plane);
    return plane != nullptr;
  }
  if (entry == nullptr) return true;
  if (entry->count == Entry::plane) {
    std::array<std::uint16_t, roaring::max_array_values> kept;
    count = kernels.copy_set(quarters, count, entry->words, kept.data());
    std::copy_n(kept.data(), count, entry->quarters());
  } else {
    count = kernels.keep_common(entry->quarters(), entry->count, quarters, count);
  }
  entry->count = static_cast<std::uint32_t>(count);
  return true;
}

std::uint64_t* RunningSet::add(std::uint64_t base, std::uint32_t count) {
  const std::size_t words = count == Entry::plane ? roaring::container_words : (count + 3) / 4;
  const std::scoped_lock lock(mutex_);
  // An entry stands in both lists, and once more while they are merged.
  bytes_taken_ += (words * sizeof(std::uint64_t)) + (3 * sizeof(Entry));
  if (!is_whole()) return nullptr;
  std::uint64_t* const room =
      words_.room_for((max_bytes_ / sizeof(std::uint64_t)) + kernels::slack) + words_used_;
  new_entries_.push_back({.base = base, .words = room, .count = count, .met = false});
  words_used_ += words;
  return room;
}

void RunningSet::begin_input(Step step, std::size_t inputs_left) {
  step_ = step;
  // As keys of four bytes, they would take as much if each input had the same number.
  values_worth_a_plane_ = roaring::bitset_bytes / 4 / inputs_left;
}

void RunningSet::end_input() {
  if (step_ == Step::narrow) {
    std::size_t kept = 0;
    for (Entry entry : entries_.span()) {
      if (std::exchange(entry.met, false) && entry.count > 0) entries_.data()[kept++] = entry;
    }
    entries_.grow_to(entries_.data() + kept);
    return;
  }
  const auto known = static_cast<std::ptrdiff_t>(entries_.size());
  std::ranges::sort(new_entries_.span(), {}, &Entry::base);
  entries_.append(new_entries_.span());
  new_entries_.clear(0);
  const std::span<Entry> all = entries_.span();
  std::ranges::inplace_merge(all, all.begin() + known, {}, &Entry::base);
}

std::size_t RunningSet::end_of_piece(std::size_t begin, std::size_t bytes) const {
  for (std::size_t weight = 0; begin < entries_.size() && weight < bytes; ++begin)
    weight += roaring::bytes_without_runs(entries_[begin].count);
  return begin;
}

void RunningSet::replay(std::size_t begin, std::size_t end, ContainerFeed& feed) const {
  for (const Entry& entry : entries_.span().subspan(begin, end - begin)) {
    if (entry.count == Entry::plane) {
      feed.give_words(entry.base, entry.words);
    } else {
      feed.give_quarters(entry.base, entry.bytes(), entry.count);
    }
  }
  feed.flush();
}

void RunningSet::clear() {
  entries_.clear(0);
  words_ = {};
  words_used_ = bytes_taken_ = 0;
}

}  // namespace bitsieve
