#include "engine/pipeline/sift/key_table.hpp"

#include <algorithm>

namespace bitsieve {
namespace {

/// Their lines stay in the first-level cache from one loop to the next.
constexpr std::size_t round_rows = 128;

/// 4.5 of a bucket's 8 slots. Past that, one lookup in ten would go on to another line.
constexpr std::uint64_t keys_in(std::uint64_t buckets) { return buckets * 9 / 2; }
/// A large index may take a few more while it waits for the others to grow.
constexpr std::uint64_t most_keys_in(std::uint64_t buckets, std::size_t pages) {
  return pages >= 16 ? 5 * buckets : keys_in(buckets);
}
static_assert(keys_in(KeyIndex::first_buckets) + round_rows <
                  KeyIndex::first_buckets * KeyIndex::Bucket::width,
              "an index grows only between rounds");

}  // namespace

struct KeyTable::Round {
  /// Indexes into `rows`.
  struct List {
    [[nodiscard]] std::span<const std::uint16_t> all() const { return std::span(items).first(size); }

    std::array<std::uint16_t, round_rows> items;
    std::size_t size;
  };

  std::span<const std::uint32_t> rows;
  std::array<std::uint32_t, round_rows> tags;
  std::array<Bucket*, round_rows> homes;
  /// Those whose first candidate has their tag, and its place.
  List likely;
  std::array<KeyArena::Place, round_rows> places;
  /// Those that need another look at the index, in order.
  List unsettled;
};

KeyTable::KeyTable(PagePool& pool, const Stem& stem, const SiftRule& rule)
    : rule_(&rule), index_(pool), keys_(pool, stem, rule.max_tally()) {}

std::uint64_t KeyTable::index_bytes(std::uint64_t keys) {
  std::uint64_t buckets = KeyIndex::first_buckets;
  while (keys_in(buckets) < keys) buckets *= 2;
  return buckets * sizeof(Bucket);
}

inline std::uint64_t KeyTable::first_tally(const SiftBatch& batch, std::uint32_t row) const {
  return rule_->weighing == Weighing::none ? 0 : rule_->tallied(0, batch.input, batch.weight(row));
}

inline void KeyTable::tally_again(KeyArena::Place place, const SiftBatch& batch, std::uint32_t row) {
  if (rule_->weighing != Weighing::none)
    keys_.set_tally(place, rule_->tallied(keys_.tally(place), batch.input, batch.weight(row)));
}

inline Fate KeyTable::sift_one(const SiftBatch& batch, std::uint32_t row, Bucket* home, bool adds) {
  const std::uint32_t tag = KeyIndex::tag_of(batch.hashes[row]);
  const StemmedKey key = batch.keys()[row];
  Bucket* bucket = home;
  for (std::size_t at = index_.home(tag);; bucket = &index_[at = index_.after(at)]) {
    for (std::uint64_t candidates = bucket->candidates(tag); candidates != 0; candidates &= candidates - 1) {
      const std::size_t slot = Bucket::first_slot(candidates);
      if (bucket->tag(slot) != tag || !keys_.holds(bucket->place(slot), key)) continue;
      tally_again(bucket->place(slot), batch, row);
      return Fate::found;
    }
    if (!bucket->is_full()) break;
  }
  if (!adds) return Fate::absent;
  bucket->add(tag, keys_.add(key, first_tally(batch, row)));
  ++size_;
  return Fate::introduced;
}

inline void KeyTable::find_candidates(const SiftBatch& batch, Round& round, bool adds) {
  const std::uint64_t* const hashes = batch.hashes.data();
  const std::span<const std::uint32_t> rows = round.rows;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    round.tags[i] = KeyIndex::tag_of(hashes[rows[i]]);
    round.homes[i] = &index_[index_.home(round.tags[i])];
    __builtin_prefetch(round.homes[i]);
  }

  std::size_t likely = 0;
  std::size_t unsettled = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Bucket& bucket = *round.homes[i];
    const std::uint64_t candidates = bucket.candidates(round.tags[i]);
    const std::size_t slot = Bucket::first_slot(candidates | (1ULL << 63));
    const auto agrees = unsigned{bucket.tag(slot) == round.tags[i]};
    const auto full = unsigned{bucket.is_full()};
    __builtin_prefetch(&bucket + full);
    round.places[i] = bucket.place(slot);
    round.likely.items[likely] = round.unsettled.items[unsettled] = static_cast<std::uint16_t>(i);
    likely += agrees;
    unsettled += ~agrees & (unsigned{adds} | full | unsigned{(candidates & (candidates - 1)) != 0});
  }
  round.likely.size = likely;
  round.unsettled.size = unsettled;
}

[[gnu::always_inline]] inline void KeyTable::compare_candidates(SiftBatch& batch, Round& round) {
  const SiftBatch::Keys keys = batch.keys();
  const std::span<const std::uint32_t> rows = round.rows;
  for (const std::size_t i : round.likely.all()) keys_.prefetch(round.places[i], keys[rows[i]].rest.size());
  for (const std::uint32_t row : rows) {  // Another core may have read the block.
    const std::string_view key = keys[row].rest;
    __builtin_prefetch(key.data());
    __builtin_prefetch(key.data() + key.size());
  }
  auto& [unsettled, count] = round.unsettled;
  const std::size_t in_order = count;
  for (const std::uint16_t i : round.likely.all()) {
    if (keys_.holds(round.places[i], keys[rows[i]])) {
      tally_again(round.places[i], batch, rows[i]);
      batch.fates[rows[i]] = Fate::found;
    } else {
      unsettled[count++] = i;
    }
  }
  if (count > in_order) std::sort(unsettled.data(), unsettled.data() + count);
}

/// Adds unsettled rows for as long as their homes show at a glance that they are new, and says where it
/// stopped. All rows must weigh the same.
inline std::size_t KeyTable::add_plainly_new(SiftBatch& batch, const Round& round, std::size_t from) {
  const SiftBatch::Keys keys = batch.keys();
  Fate* const fates = batch.fates.data();
  const std::uint64_t tally = first_tally(batch, 0);
  KeyArena::Appender appender(keys_);
  std::size_t next = from;
  for (const std::size_t i : round.unsettled.all().subspan(from)) {
    Bucket& home = *round.homes[i];
    const std::uint32_t row = round.rows[i];
    const StemmedKey key = keys[row];
    if (home.candidates(round.tags[i]) != 0 || home.is_full() || !appender.has_room(key)) [[unlikely]]
      break;
    home.add(round.tags[i], appender.add(key, tally));
    fates[row] = Fate::introduced;
    ++next;
  }
  size_ += next - from;
  return next;
}

// One short loop after another, each with branches that are easy to predict. Only so do the misses in the
// cache and the TLB overlap: measured, prefetching from within the next loop is slower by a quarter.
void KeyTable::sift_round(SiftBatch& batch, std::span<const std::uint32_t> rows, bool adds) {
  Round round;
  round.rows = rows;
  find_candidates(batch, round, adds);
  compare_candidates(batch, round);
  const bool adds_alike = adds && batch.weights.empty();
  for (std::size_t next = 0; next < round.unsettled.size; ++next) {
    if (adds_alike) next = add_plainly_new(batch, round, next);
    if (next == round.unsettled.size) break;
    const std::size_t i = round.unsettled.items[next];
    batch.fates[rows[i]] = sift_one(batch, rows[i], round.homes[i], adds);
  }
  if (size_ > most_keys_in(index_.buckets(), index_.pages())) index_.grow();
}

bool KeyTable::is_due_to_grow() const { return size_ > keys_in(index_.buckets()); }

// Large shards differ in size by far less than this.
void KeyTable::grow_if_nearly_due() {
  if (size_ + (size_ / 64) > keys_in(index_.buckets())) index_.grow();
}

void KeyTable::sift(SiftBatch& batch, std::span<const std::uint32_t> rows) {
  const bool adds = rule_->adds(batch.input) && !batch.overflows;
  if (rows.empty() || (size_ == 0 && !adds)) return;
  if (size_ == 0) index_.grow();
  const std::uint64_t old_size = size_;
  const std::uint64_t old_bytes = keys_.key_bytes();
  for (std::size_t from = 0; from < rows.size(); from += round_rows)
    sift_round(batch, rows.subspan(from, std::min(round_rows, rows.size() - from)), adds);
  batch.new_keys += size_ - old_size;
  batch.new_bytes += keys_.key_bytes() - old_bytes;
}

}  // namespace bitsieve
