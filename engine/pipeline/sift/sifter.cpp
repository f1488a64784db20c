#include "engine/pipeline/sift/sifter.hpp"

#include <numeric>
#include <random>
#include <ranges>

#include "engine/pipeline/sift/arrival_replay.hpp"
#include "engine/pipeline/sift/table_hash.hpp"
#include "engine/structures/key_hashing.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve {

std::uint64_t fresh_seed() {
  std::random_device random;
  return (std::uint64_t{random()} << 32) | random();
}

Sifter::Sifter(SiftJob& job, FindingSink& sink, const LineDialect* lines, std::uint64_t seed)
    : job_(job),
      budget_(job.workspace.budget),
      rule_(job.rule),
      sink_(sink),
      wants_(sink.wants()),
      lines_(rule_.picks_rows() && wants_.text ? lines : nullptr),
      seed_(seed),
      tables_(budget_.shards, KeyTable(job.workspace.pool, stem_, rule_)),
      arrivals_(job.workspace, Tape::Medium::memory),
      plane_threshold_(std::min<std::uint64_t>(budget_.store_bytes / 16, std::uint64_t{4} << 20)) {}

void Sifter::hash_new_keys(SiftBatch& batch) {
  const std::size_t from = batch.size();
  const std::size_t count = batch.key_begins.size() - from;
  std::uint64_t* const hashes = batch.hashes.resize(from + count) + from;
  std::uint32_t* const rests = batch.rest_begins.resize(from + count) + from;
  const kernels::Spans keys{.text = batch.key_text,
                            .begins = batch.key_begins.data() + from,
                            .ends = batch.key_ends.data() + from,
                            .count = count};
  stem_.skip(keys, rests);
  hash_for_table(keys, rests, seed_, hashes);
  if (budget_.hash_bits == 64) return;
  for (std::uint64_t& hash : std::span(hashes, count))
    hash = kernels::mixed(hash >> (64 - budget_.hash_bits));
}

void Sifter::sort_by_shard(SiftBatch& batch) const {
  const std::size_t shards = budget_.shards;
  const std::size_t rows = batch.size();
  std::uint16_t* const places = batch.shard_of.resize(rows);
  const std::uint64_t* const hashes = batch.hashes.data();
  const Fate* const fates = batch.fates.data();
  for (std::size_t row = 0; row < rows; ++row)
    places[row] =
        static_cast<std::uint16_t>(fates[row] == Fate::keyless ? shards + 1 : hashes[row] & (shards - 1));
  for (std::size_t row = 0; plane_ && row < rows; ++row) {
    if (places[row] < shards && plane_->covers(batch.key(row)))
      places[row] = static_cast<std::uint16_t>(shards);
  }
  batch.key_bytes =
      std::transform_reduce(batch.key_ends.data(), batch.key_ends.data() + rows, batch.key_begins.data(),
                            std::uint32_t{0}, std::plus(), std::minus());

  // Counted two places on and filled one place on, which leaves each shard's start in its own.
  batch.shard_starts.assign(shards + 4, 0);
  std::uint32_t* const starts = batch.shard_starts.data();
  for (std::size_t row = 0; row < rows; ++row) ++starts[places[row] + 2];
  std::partial_sum(starts, starts + shards + 4, starts);
  std::uint32_t* const by_shard = batch.by_shard.resize(rows);
  for (std::uint32_t row = 0; row < rows; ++row) by_shard[starts[places[row] + 1]++] = row;
  batch.shard_rows = starts[shards];
}

void Sifter::grow_tables() {
  if (!wants_growth_.exchange(false)) return;
  parallel_ranges(tables_.size(), [&](std::size_t begin, std::size_t end) {
    for (KeyTable& table : std::span(tables_).subspan(begin, end - begin)) table.grow_if_nearly_due();
  });
}

void Sifter::consider_plane() {
  const std::uint64_t table_bytes =
      bytes_held_ + (budget_.shards * KeyTable::index_bytes(keys_held_ / budget_.shards));
  const bool has_room = !overflow_ && table_bytes <= budget_.store_bytes / 3;
  if (has_room) plane_ = NumberPlane::if_it_pays(tables_, table_bytes, budget_.store_bytes / 2);
  if (plane_) bytes_held_ += plane_->bytes();
  plane_threshold_ = has_room && !plane_ ? 2 * bytes_settled_ : UINT64_MAX;
}

// A stage for each shard lets as many batches be at the tables at once, with no lock and in input order.
std::vector<Stage> Sifter::stages() {
  std::vector<SiftBatch>& batches = job_.batches;
  std::vector stages{Stage::in_order([&](std::size_t slot) { admit(batches[slot]); })};
  for (std::size_t shard = 0; shard < budget_.shards; ++shard)
    stages.push_back(Stage::in_order([&, shard](std::size_t slot) { sift_shard(batches[slot], shard); }));
  stages.push_back(Stage::in_order([&](std::size_t slot) {
    SiftBatch& batch = batches[slot];
    if (plane_) plane_->sift(batch, batch.rows_of(budget_.shards), rule_.adds(batch.input));
  }));
  stages.push_back(Stage::parallel([&](std::size_t slot) { conclude(batches[slot]); }));
  stages.push_back(Stage::in_order([&](std::size_t slot) { commit(batches[slot]); }));
  stages.push_back(
      Stage::parallel([this](std::size_t) { job_.workspace.pool.warm_up(budget_.store_bytes); }));
  return stages;
}

std::uint64_t Sifter::bytes_held_for(std::uint64_t keys, std::uint64_t bytes) const {
  constexpr std::size_t note_bytes = 3;
  return bytes + (keys * (KeyArena::header_bytes(rule_.max_tally()) + KeyArena::alignment - 1 +
                          (rule_.picks_rows() ? 0 : note_bytes)));
}

bool Sifter::fits(std::uint64_t keys, std::uint64_t bytes) const {
  const std::uint64_t in_fullest_shard = (keys / budget_.shards) + (keys / budget_.shards / 32) + 16;
  const std::uint64_t open_pages = (3 * budget_.shards) + budget_.partitions + 8;
  return bytes < budget_.shards * (KeyArena::max_bytes / 4 * 3) &&
         bytes + (budget_.shards * KeyTable::index_bytes(in_fullest_shard)) +
                 (open_pages * budget_.page_bytes) <=
             budget_.store_bytes;
}

void Sifter::admit(SiftBatch& batch) {
  batch.first_index = std::exchange(rows_, rows_ + batch.size());
  if (!overflow_ && rule_.adds(batch.input)) {
    const std::uint64_t bytes = bytes_held_for(batch.shard_rows, batch.key_bytes);
    // The first batch always gets in, so that a partition is less work than what it was part of.
    if (keys_held_ == 0 || batch.shard_rows == 0 ||
        fits(keys_held_ + batch.shard_rows, bytes_held_ + bytes)) {
      keys_held_ += batch.shard_rows;
      bytes_held_ += bytes;
    } else {
      overflow_ = std::make_unique<Overflow>(job_.workspace, stem_, rule_, lines_);
    }
  }
  batch.overflows = overflow_ != nullptr;
}

void Sifter::sift_shard(SiftBatch& batch, std::size_t shard) {
  tables_[shard].sift(batch, batch.rows_of(shard));
  if (tables_[shard].is_due_to_grow()) wants_growth_ = true;
  if (batch.overflows) overflow_->spill(batch, batch.rows_of(shard));
}

void Sifter::conclude(SiftBatch& batch) const {
  if (batch.overflows) {
    if (rule_.may_answer(batch.input)) overflow_->take_notes(batch);
    return;
  }
  if (!rule_.may_answer(batch.input)) return;
  // Listed first, as a branch on each fate could not be predicted.
  const unsigned wanted = rule_.picks_rows() ? rule_.picked_fates : SiftRule::bit(Fate::introduced);
  const Fate* const fates = batch.fates.data();
  std::uint32_t* const listed = batch.by_shard.data();
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < batch.size(); ++row) {
    listed[count] = row;
    count += (wanted >> static_cast<unsigned>(fates[row])) & 1;
  }
  const std::span<const std::uint32_t> rows(listed, count);
  if (rule_.picks_rows()) {
    batch.findings.add_rows({.text = batch.row_text,
                             .begins = batch.row_begins.data(),
                             .ends = batch.row_ends.data(),
                             .count = batch.size()},
                            rows, lines_, wants_.items, batch.first_index);
  } else {
    NoteWriter notes(batch.notes);
    for (const std::uint32_t row : rows)
      notes.add({.whereabouts = batch.shard_of[row], .index = batch.first_index + row});
  }
}

void Sifter::commit(SiftBatch& batch) {
  if (batch.overflows) {
    overflow_->append_notes(batch);
  } else {
    if (rule_.adds(batch.input)) {
      keys_held_ -= batch.shard_rows - batch.new_keys;
      bytes_held_ -= bytes_held_for(batch.shard_rows - batch.new_keys, batch.key_bytes - batch.new_bytes);
      bytes_settled_ += bytes_held_for(batch.new_keys, batch.new_bytes);
    }
    arrivals_.append(view_of(batch.notes));
  }
  sink_.commit(batch.findings);
  batch.clear(budget_.usual_block_text());
}

// Every key in the tables came before any that overflowed, so their results come first too.
void Sifter::finish() {
  arrivals_.close();
  deliver(ArrivalReplay(arrivals_, tables_, rule_, wants_));
  arrivals_ = Tape(job_.workspace, Tape::Medium::memory);
  tables_.clear();
  plane_.reset();
  if (!overflow_) return;

  std::uint64_t seed = seed_;
  for (Partition& partition : overflow_->close()) {
    if (partition.has_noted_keys()) sift_partition(partition, seed = kernels::mixed(seed + golden_step));
    partition.close_results();
  }
  deliver(Overflow::Replay(*overflow_, wants_));
}

// After a very long row the pipeline runs empty, so that there is never more than one in it.
void Sifter::run_until(const std::function<bool()>& done, const std::function<std::size_t(std::size_t)>& fill,
                       const std::vector<Stage>& stages) {
  bool holds_long_row = false;
  const auto start = [&](std::size_t slot) {
    if (done()) return false;
    holds_long_row = fill(slot) > budget_.usual_block_text();
    return true;
  };
  const auto while_paused = [&] {
    holds_long_row = false;
    grow_tables();
  };
  run_pipeline(budget_.block_slots(), start, stages,
               {.wanted = [&] { return holds_long_row || wants_growth(); }, .work = while_paused});
}

void Sifter::sift_own_keys(const std::function<bool()>& done, const std::function<void(SiftBatch&)>& fill) {
  std::vector all_stages{Stage::parallel([&](std::size_t slot) {
    SiftBatch& batch = job_.batches[slot];
    batch.key_text = batch.own_keys.data();
    std::fill_n(batch.fates.resize(batch.key_begins.size()), batch.key_begins.size(), Fate::absent);
    hash_new_keys(batch);
    sort_by_shard(batch);
    job_.workspace.monitor.advance(0, 0);
  })};
  all_stages.append_range(stages() | std::views::as_rvalue);
  const auto fill_slot = [&](std::size_t slot) {
    fill(job_.batches[slot]);
    return job_.batches[slot].own_keys.size();
  };
  run_until(done, fill_slot, all_stages);
}

void Sifter::sift_partition(Partition& partition, std::uint64_t seed) {
  Sifter sifter(job_, partition, nullptr, seed);
  {
    Partition::KeyReader keys(partition, wants_.text ? TapeReader::Pass::early : TapeReader::Pass::last);
    sifter.sift_own_keys([&] { return keys.done(); },
                         [&](SiftBatch& batch) {
                           keys.read_batch(batch, 2 * budget_.block_bytes, 1 + (budget_.block_bytes / 8));
                         });
  }
  sifter.finish();
}

template <class Replay>
void Sifter::deliver(Replay replay) {
  std::vector<SiftBatch>& batches = job_.batches;
  const auto fill = [&](std::size_t slot) {
    Findings& findings = batches[slot].findings;
    for (std::size_t steps = 1 + (budget_.block_bytes / 8);
         steps > 0 && !replay.done() && findings.text.size() < 2 * budget_.block_bytes; --steps) {
      replay.step(findings);
    }
    return findings.text.size();
  };
  const auto commit = [&](std::size_t slot) {
    sink_.commit(batches[slot].findings);
    batches[slot].findings.clear(budget_.usual_block_text());
    job_.workspace.monitor.advance(0, 0);
  };
  run_until([&] { return replay.done(); }, fill,
            {Stage::parallel([&](std::size_t slot) { sink_.prepare(batches[slot].findings); }),
             Stage::in_order(commit)});
}

}  // namespace bitsieve
