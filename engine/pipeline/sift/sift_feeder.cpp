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
  needs_rows_ = job_.rule.picks_rows() && job_.rule.may_answer(index);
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
  constexpr std::size_t value_bytes = sizeof(std::uint64_t);
  auto& [parser, values, signs] = number_readers_.local();
  parser.parse_in_order(rows.keys, values.data(), signs.data(), report);
  char* out = batch.own_keys.room((value_bytes + 1) * rows.count());
  batch.key_text = batch.own_keys.data();
  for (std::size_t i = 0; i < rows.count(); ++i) {
    const Sign sign = signs.data()[i];
    if (sign == Sign::no_key && !rows.lacks_key(i)) continue;
    batch.key_begins.push_back(static_cast<std::uint32_t>(out - batch.key_text));
    std::memcpy(out, values.data() + i, value_bytes);
    out[value_bytes] = '-';
    out += value_bytes + (sign == Sign::negative ? 1 : 0);
    batch.key_ends.push_back(static_cast<std::uint32_t>(out - batch.key_text));
    batch.row_begins.push_back(rows.rows.begins[i]);
    batch.row_ends.push_back(rows.rows.ends[i]);
    batch.fates.push_back(sign == Sign::no_key ? Fate::keyless : Fate::absent);
  }
  batch.own_keys.grow_to(out);
}

void SiftFeeder::end_block(std::size_t slot) {
  job_.batches[slot].input = input_;
  sifter_.sort_by_shard(job_.batches[slot]);
}

}  // namespace bitsieve
