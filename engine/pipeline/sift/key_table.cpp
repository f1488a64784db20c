#include "engine/pipeline/sift/key_table.hpp"

#include <algorithm>

namespace bitsieve {
namespace {

/// Their lines stay in the first-level cache from one loop to the next.
constexpr std::size_t round_rows = 128;

/// With room for a whole round above the limit, as the index grows only between rounds.
constexpr std::uint64_t first_buckets = 64;
/// 4.5 of a bucket's 8 slots. Past that, one lookup in ten would go on to another line.
constexpr std::uint64_t keys_in(std::uint64_t buckets) { return buckets * 9 / 2; }
/// A large index may take a few more while it waits for the others to grow.
constexpr std::uint64_t most_keys_in(std::uint64_t buckets, std::size_t pages) {
  return pages >= 16 ? 5 * buckets : keys_in(buckets);
}

constexpr std::uint64_t each_slot = 0x0101010101010101;

std::uint32_t tag_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32) | 0x80; }
std::size_t first_slot(std::uint64_t candidates) {
  return static_cast<std::size_t>(std::countr_zero(candidates)) / 8;
}

}  // namespace

inline std::size_t KeyTable::Bucket::size() const {
  return static_cast<std::size_t>(std::bit_width(marks)) / 8;
}

inline std::uint64_t KeyTable::Bucket::candidates(std::uint32_t tag) const {
  const std::uint64_t differences = marks ^ ((tag & 0xFF) * each_slot);
  return (differences - each_slot) & ~differences & (0x80 * each_slot);
}

inline KeyArena::Place KeyTable::Bucket::place(std::size_t slot) const {
  return load<KeyArena::Place>(&slots[7 * slot]);
}

inline std::uint32_t KeyTable::Bucket::tag(std::size_t slot) const {
  return (load<std::uint32_t>(&slots[(7 * slot) + 3]) & 0xFFFFFF00) | ((marks >> (8 * slot)) & 0xFF);
}

inline void KeyTable::Bucket::add(std::uint32_t tag, KeyArena::Place place) {
  const std::size_t slot = size();
  marks |= std::uint64_t{tag & 0xFF} << (8 * slot);
  store(&slots[(7 * slot) + 3], tag);
  store(&slots[7 * slot], place);  // Over the tag's last byte, which is in `marks`.
}

KeyTable::KeyTable(PagePool& pool, const Stem& stem, const SiftRule& rule)
    : pool_(&pool), rule_(&rule), keys_(pool, stem, rule.max_tally()) {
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
  const auto touch = [&, pages = grown.pages.data(), bits = grown.page_bits](std::size_t bucket) {
    std::shared_ptr<char>& page = pages[bucket >> bits];
    if (!page) [[unlikely]] {
      page = pool_->take();
      std::memset(page.get(), 0, std::min(grown.buckets, page_buckets) * sizeof(Bucket));
    }
    return reinterpret_cast<Bucket*>(page.get()) + (bucket & (page_buckets - 1));
  };
  for (std::size_t from = 0; from < index_.buckets; ++from) {
    const Bucket& old = index_[from];
    for (std::size_t slot = 0, size = old.size(); slot < size; ++slot) {
      std::size_t to = grown.home(old.tag(slot));
      Bucket* bucket = touch(to);
      while (bucket->is_full()) bucket = touch(to = grown.after(to));
      bucket->add(old.tag(slot), old.place(slot));
    }
    if (((from + 1) & (page_buckets - 1)) == 0) index_.pages[from / page_buckets].reset();
  }
  for (std::size_t bucket = 0; bucket < grown.buckets; bucket += page_buckets) touch(bucket);
  index_ = std::move(grown);
}

inline void KeyTable::tally_again(KeyArena::Place place, const SiftBatch& batch, std::uint32_t row) {
  if (rule_->weighing != Weighing::none)
    keys_.set_tally(place, rule_->tallied(keys_.tally(place), batch.input, batch.weight(row)));
}

inline Fate KeyTable::sift_one(const SiftBatch& batch, std::uint32_t row, Bucket* home, bool adds) {
  const std::uint32_t tag = tag_of(batch.hashes[row]);
  const StemmedKey key = batch.stemmed(row);
  Bucket* bucket = home;
  for (std::size_t at = index_.home(tag);; bucket = &index_[at = index_.after(at)]) {
    for (std::uint64_t candidates = bucket->candidates(tag); candidates != 0; candidates &= candidates - 1) {
      const std::size_t slot = first_slot(candidates);
      if (bucket->tag(slot) != tag || !keys_.holds(bucket->place(slot), key)) continue;
      tally_again(bucket->place(slot), batch, row);
      return Fate::found;
    }
    if (!bucket->is_full()) break;
  }
  if (!adds) return Fate::absent;
  const bool weighs = rule_->weighing != Weighing::none;
  bucket->add(tag, keys_.add(key, weighs ? rule_->tallied(0, batch.input, batch.weight(row)) : 0));
  ++size_;
  return Fate::introduced;
}

// One short loop after another, each without a branch to mispredict. Only so do the misses in the cache and
// the TLB overlap; prefetching from within one long loop took three times as long.
void KeyTable::sift_round(SiftBatch& batch, std::span<const std::uint32_t> rows, bool adds) {
  const std::uint64_t* const hashes = batch.hashes.data();
  std::array<Bucket*, round_rows> homes;
  std::array<std::uint32_t, round_rows> tags;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    tags[i] = tag_of(hashes[rows[i]]);
    homes[i] = &index_[index_.home(tags[i])];
    __builtin_prefetch(homes[i]);
  }

  // Both hold indexes into `rows`.
  std::array<std::uint16_t, round_rows> likely;
  std::array<std::uint16_t, round_rows> unsettled;
  std::array<KeyArena::Place, round_rows> places;
  std::size_t likely_count = 0;
  std::size_t unsettled_count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Bucket& bucket = *homes[i];
    const std::uint64_t candidates = bucket.candidates(tags[i]);
    const std::size_t slot = first_slot(candidates | (1ULL << 63));
    const auto agrees = unsigned{bucket.tag(slot) == tags[i]};
    const auto full = unsigned{bucket.is_full()};
    __builtin_prefetch(&bucket + full);
    places[i] = bucket.place(slot);
    likely[likely_count] = unsettled[unsettled_count] = static_cast<std::uint16_t>(i);
    likely_count += agrees;
    unsettled_count += ~agrees & (unsigned{adds} | full | unsigned{(candidates & (candidates - 1)) != 0});
  }

  for (const std::size_t i : std::span(likely).first(likely_count))
    keys_.prefetch(places[i], batch.stemmed(rows[i]).rest.size());
  const std::size_t in_order = unsettled_count;
  for (const std::uint32_t row : rows) {  // Another core may have read the block.
    const std::string_view key = batch.stemmed(row).rest;
    __builtin_prefetch(key.data());
    __builtin_prefetch(key.data() + key.size());
  }
  for (const std::uint16_t i : std::span(likely).first(likely_count)) {
    if (keys_.holds(places[i], batch.stemmed(rows[i]))) {
      tally_again(places[i], batch, rows[i]);
      batch.fates[rows[i]] = Fate::found;
    } else {
      unsettled[unsettled_count++] = i;
    }
  }
  if (unsettled_count > in_order) std::sort(unsettled.data(), unsettled.data() + unsettled_count);
  for (const std::size_t i : std::span(unsettled).first(unsettled_count))
    batch.fates[rows[i]] = sift_one(batch, rows[i], homes[i], adds);
  if (size_ > most_keys_in(index_.buckets, index_.pages.size())) grow();
}

bool KeyTable::is_due_to_grow() const { return size_ > keys_in(index_.buckets); }

// Large shards differ in size by far less than this.
void KeyTable::grow_if_nearly_due() {
  if (size_ + (size_ / 64) > keys_in(index_.buckets)) grow();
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
