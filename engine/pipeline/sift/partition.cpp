#include "engine/pipeline/sift/partition.hpp"

namespace bitsieve {

void Partition::take(const Findings& findings) {
  for (const Findings::Item& item : findings.items.span()) {
    results_.append_number(item.weight);
    results_.append_number(item.index - std::exchange(last_result_, item.index));
  }
}

void Partition::KeyReader::read_batch(SiftBatch& batch, std::size_t bytes, std::size_t rows) {
  Bytes& text = batch.own_keys;
  text.room(0);
  batch.input = input_;
  std::uint32_t* const begins = batch.key_begins.resize(rows);
  std::uint32_t* const ends = batch.key_ends.resize(rows);
  std::size_t count = 0;
  for (; !done_ && input_ == batch.input && text.size() < bytes && count < rows; ++count) {
    begins[count] = static_cast<std::uint32_t>(text.size());
    if (weighted_) batch.weights.push_back(weight_);
    append_key(index_, text);
    ends[count] = static_cast<std::uint32_t>(text.size());
  }

  batch.key_begins.resize(count);
  batch.key_ends.resize(count);
}

}  // namespace bitsieve
