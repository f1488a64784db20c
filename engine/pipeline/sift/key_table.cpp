#include "engine/pipeline/sift/key_table.hpp"

#include <algorithm>

namespace bitsieve {
namespace {

constexpr std::uint64_t first_buckets = 16;
/// Of seven. Past that, one lookup in five would go on to a line that was not prefetched.
constexpr std::uint64_t keys_in(std::uint64_t buckets) { return buckets * 9 / 2; }

/// Their lines stay in the first-level cache from one loop to the next.
constexpr std::size_t round_rows = 128;

constexpr std::uint64_t each_slot = 0x0001010101010101;

std::uint64_t mark_of(std::uint64_t hash) { return ((hash >> 16) & 0x7F) | 0x80; }
std::uint32_t tag_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32); }
std::size_t first_slot(std::uint64_t candidates) {
  return static_cast<std::size_t>(std::countr_zero(candidates)) / 8;
}

}  // namespace

inline std::uint64_t KeyTable::Bucket::candidates(std::uint64_t mark) const {
  const std::uint64_t differences = marks ^ (mark * each_slot);
  return (differences - each_slot) & ~differences & (0x80 * each_slot);
}

inline void KeyTable::Bucket::add(std::uint64_t mark, std::uint32_t tag, KeyArena::Place place) {
  const std::size_t slot = size();
  tags[slot] = tag;
  places[slot] = place;
  marks += (mark << (8 * slot)) + (std::uint64_t{1} << 56);
}

KeyTable::KeyTable(PagePool& pool, const SiftRule& rule)
    : pool_(&pool), rule_(&rule), keys_(pool, rule.max_tally()) {
  index_.page_bits = static_cast<unsigned>(std::countr_zero(pool.page_bytes() / sizeof(Bucket)));
}

std::uint64_t KeyTable::index_bytes(std::uint64_t keys) {
  std::uint64_t buckets = first_buckets;
  while (keys_in(buckets) < keys) buckets *= 2;
  return buckets * sizeof(Bucket);
}

// Both indexes are passed in order, so the old one's pages can serve the new one.
void KeyTable::grow() {
  const std::size_t page_buckets = std::size_t{1} << index_.page_bits;
  Index grown{.buckets = std::max(2 * index_.buckets, first_buckets), .page_bits = index_.page_bits};
  grown.pages.resize((grown.buckets + page_buckets - 1) / page_buckets);
  const auto touch = [&](std::size_t bucket) -> Bucket& {
    std::shared_ptr<char>& page = grown.pages[bucket >> grown.page_bits];
    if (!page) {
      page = pool_->take();
      std::memset(page.get(), 0, std::min(grown.buckets, page_buckets) * sizeof(Bucket));
    }
    return grown[bucket];
  };
  for (std::size_t from = 0; from < index_.buckets; ++from) {
    const Bucket& old = index_[from];
    for (std::size_t slot = 0; slot < old.size(); ++slot) {
      std::size_t to = grown.home(old.tags[slot]);
      while (touch(to).size() == Bucket::width) to = grown.after(to);
      grown[to].add((old.marks >> (8 * slot)) & 0xFF, old.tags[slot], old.places[slot]);
    }
    if ((from + 1) % page_buckets == 0) index_.pages[from / page_buckets].reset();
  }
  for (std::size_t bucket = 0; bucket < grown.buckets; bucket += page_buckets) touch(bucket);
  index_ = std::move(grown);
}

inline void KeyTable::tally_again(KeyArena::Place place, const SiftBatch& batch, std::uint32_t row) {
  if (rule_->weighing != Weighing::none)
    keys_.set_tally(place, rule_->tallied(keys_.tally(place), batch.input, batch.weight(row)));
}

inline Fate KeyTable::sift_one(const SiftBatch& batch, std::uint32_t row, bool adds) {
  const std::uint64_t hash = batch.hashes[row];
  const std::string_view key = batch.key(row);
  for (std::size_t at = index_.home(tag_of(hash));; at = index_.after(at)) {
    Bucket& bucket = index_[at];
    for (std::uint64_t candidates = bucket.candidates(mark_of(hash)); candidates != 0;
         candidates &= candidates - 1) {
      const std::size_t slot = first_slot(candidates);
      const KeyArena::Place place = bucket.places[slot];
      if (bucket.tags[slot] != tag_of(hash) || !keys_.holds(place, key)) continue;
      tally_again(place, batch, row);
      return Fate::found;
    }
    if (bucket.size() == Bucket::width) continue;
    if (!adds) return Fate::absent;
    const KeyArena::Place place = keys_.add(key);
    if (rule_->weighing != Weighing::none)
      keys_.set_tally(place, rule_->tallied(0, batch.input, batch.weight(row)));
    bucket.add(mark_of(hash), tag_of(hash), place);

    if (++size_ > keys_in(index_.buckets)) grow();
    return Fate::introduced;
  }
}

// One short loop after another, each without a branch to mispredict. Only so do the misses in the cache and
// the TLB overlap; prefetching from within one long loop took three times as long.
void KeyTable::sift_round(SiftBatch& batch, std::span<const std::uint32_t> rows, bool adds) {
  const std::uint64_t* const hashes = batch.hashes.data();
  std::array<const Bucket*, round_rows> homes;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    homes[i] = &index_[index_.home(tag_of(hashes[rows[i]]))];
    __builtin_prefetch(homes[i]);
  }

  struct Likely {
    std::uint32_t row;
    KeyArena::Place place;
  };
  std::array<Likely, round_rows> likely;
  std::array<std::uint32_t, round_rows> unsettled;
  std::size_t likely_count = 0;
  std::size_t unsettled_count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Bucket& bucket = *homes[i];
    const std::uint64_t hash = hashes[rows[i]];
    const std::uint64_t candidates = bucket.candidates(mark_of(hash));
    const std::size_t slot = first_slot(candidates | (0x80ULL << 48));
    const unsigned agrees = unsigned{candidates != 0} & unsigned{bucket.tags[slot] == tag_of(hash)};
    const auto full = unsigned{bucket.size() == Bucket::width};
    __builtin_prefetch(&bucket + full);
    likely[likely_count] = {.row = rows[i], .place = bucket.places[slot]};
    likely_count += agrees;
    unsettled[unsettled_count] = rows[i];
    unsettled_count += ~agrees & (unsigned{adds} | full | unsigned{(candidates & (candidates - 1)) != 0});
  }

  for (const auto [row, place] : std::span(likely).first(likely_count))
    keys_.prefetch(place, batch.key(row).size());
  const std::size_t in_order = unsettled_count;
  for (const std::uint32_t row : rows) {  // Another core may have read the block.
    const std::string_view key = batch.key(row);
    __builtin_prefetch(key.data());
    __builtin_prefetch(key.data() + key.size());
  }
  for (const auto [row, place] : std::span(likely).first(likely_count)) {
    if (keys_.holds(place, batch.key(row))) {
      tally_again(place, batch, row);
      batch.fates[row] = Fate::found;
    } else {
      unsettled[unsettled_count++] = row;
    }
  }
  if (unsettled_count > in_order) std::sort(unsettled.data(), unsettled.data() + unsettled_count);
  for (const std::uint32_t row : std::span(unsettled).first(unsettled_count))
    batch.fates[row] = sift_one(batch, row, adds);
}

void KeyTable::sift(SiftBatch& batch, std::span<const std::uint32_t> rows) {
  const bool adds = rule_->adds(batch.input) && !batch.overflows;
  if (rows.empty() || (size_ == 0 && !adds)) return;
  if (size_ == 0) grow();
  const std::uint64_t old_size = size_;
  const std::uint64_t old_bytes = keys_.key_bytes();
  for (std::size_t from = 0; from < rows.size(); from += round_rows)
    sift_round(batch, rows.subspan(from, std::min(round_rows, rows.size() - from)), adds);
  batch.new_keys += size_ - old_size;
  batch.new_bytes += keys_.key_bytes() - old_bytes;
}

}  // namespace bitsieve
