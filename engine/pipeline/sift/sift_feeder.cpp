#include "engine/pipeline/sift/sift_feeder.hpp"

namespace bitsieve {

SiftFeeder::SiftFeeder(SiftJob& job, Sifter& sifter, TextDelivery& delivery, KeyType type,
                       const LineDialect& dialect)
    : job_(job),
      sifter_(sifter),
      delivery_(delivery),
      type_(type),
      number_readers_(job.workspace.budget.threads,
                      [type, &dialect] { return NumberReader{.parser = {type, dialect}}; }) {}

void SiftFeeder::begin_input(std::size_t index, const OpenedInput& input) {
  input_ = index;
  needs_rows_ = gives_rows(index);
  if (needs_rows_) delivery_.take_header(input);
}

void SiftFeeder::take(std::size_t slot, const Rows& rows, RowReport& report) {
  SiftBatch& batch = job_.batches[slot];
  batch.row_text = rows.rows.text;
  if (type_ == KeyType::text) {
    take_text(batch, rows);
  } else {
    take_numbers(batch, rows, report);
  }
  sifter_.hash_new_keys(batch);
}

void SiftFeeder::take_text(SiftBatch& batch, const Rows& rows) const {
  const std::size_t count = rows.count();
  batch.key_text = rows.keys.text;
  batch.key_begins.append({rows.keys.begins, count});
  batch.key_ends.append({rows.keys.ends, count});
  if (needs_rows_) {
    batch.row_begins.append({rows.rows.begins, count});
    batch.row_ends.append({rows.rows.ends, count});
  }
  Fate* const fates = batch.fates.room(count);
  std::fill_n(fates, count, Fate::absent);
  for (std::size_t i = 0; rows.from_table && i < count; ++i) {
    if (rows.lacks_key(i)) fates[i] = Fate::keyless;
  }
  batch.fates.grow_to(fates + count);
}

void SiftFeeder::take_numbers(SiftBatch& batch, const Rows& rows, RowReport& report) {
  using Sign = NumberParser::Sign;
  auto& [parser, values, signs] = number_readers_.local();
  parser.parse_in_order(rows.keys, values.data(), signs.data(), report);
  char* out = batch.own_keys.room(max_number_key_bytes * rows.count());
  const char* const text = batch.key_text = batch.own_keys.data();
  const std::array lists{&batch.key_begins, &batch.key_ends, &batch.row_begins, &batch.row_ends};
  std::size_t count = batch.fates.size();
  for (Growing<std::uint32_t>* list : lists) list->room(rows.count());
  batch.fates.room(rows.count());
  const auto [key_begins, key_ends, row_begins, row_ends] =
      std::array{lists[0]->data(), lists[1]->data(), lists[2]->data(), lists[3]->data()};
  Fate* const fates = batch.fates.data();
  const std::span<const Sign> sign_of(signs.data(), rows.count());
  const std::uint64_t* const value_of = values.data();
  const Records records = rows.rows;
  for (std::size_t i = 0; i < sign_of.size(); ++i) {
    const Sign sign = sign_of[i];
    if (sign == Sign::no_key && !rows.lacks_key(i)) continue;
    key_begins[count] = static_cast<std::uint32_t>(out - text);
    out = put_number_key(value_of[i], sign == Sign::negative, out);
    key_ends[count] = static_cast<std::uint32_t>(out - text);
    row_begins[count] = records.begins[i];
    row_ends[count] = records.ends[i];
    fates[count++] = sign == Sign::no_key ? Fate::keyless : Fate::absent;
  }
  for (Growing<std::uint32_t>* list : lists) list->resize(count);
  batch.fates.resize(count);
  batch.own_keys.grow_to(out);
}

void SiftFeeder::end_block(std::size_t slot) {
  job_.batches[slot].input = input_;
  sifter_.sort_by_shard(job_.batches[slot]);
}

}  // namespace bitsieve
