#include "engine/pipeline/tally/chunk.hpp"

#include <algorithm>
#include <cassert>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {

Slice::Slice(const Chunk& chunk)
    : chunk_(&chunk),
      first_(chunk.shape.first),
      last_(chunk.shape.last),
      group_(chunk.group),
      end_(static_cast<std::uint16_t>(chunk.shape.count)),
      form_(chunk.shape.form) {}

std::uint64_t Slice::key(std::size_t i) const {
  if (has_triples()) return triples_of(begin_, end_, first_ - (first_ % triple_span)).key(i);
  if (!has_halves()) return keys<std::uint64_t>()[i];
  const std::uint64_t base = chunk_->shape.first;
  return base + (keys<std::uint32_t>()[i] - static_cast<std::uint32_t>(base));
}

std::uint64_t Slice::weight(std::size_t i) const {
  const ChunkShape& shape = chunk_->shape;
  return shape.weight_bytes == 1 ? chunk_->at<std::uint8_t>(shape.past_keys())[begin_ + i]
                                 : chunk_->at<std::uint64_t>(shape.past_keys())[begin_ + i];
}

void Slice::copy_keys(std::uint64_t* out) const {
  if (has_triples()) {
    for_each_span([&](const Triples& triples) {
      active_kernels().triples.widen(triples.bytes, triples.count, triples.base, out);
      out += triples.count;
    });
  } else if (has_halves()) {
    active_kernels().keys.widen(keys<std::uint32_t>(), count(), chunk_->shape.first, out);
  } else {
    std::copy_n(keys<std::uint64_t>(), count(), out);
  }
}

void Slice::prefetch() const {
  constexpr std::size_t line_bytes = 64;
  constexpr std::size_t most_bytes = 2048;
  const std::size_t key_bytes = chunk_->shape.key_bytes;
  const char* const start = chunk_->at<char>(begin_ * key_bytes);
  const std::size_t bytes = std::min(count() * key_bytes, most_bytes);
  for (std::size_t offset = 0; offset < bytes; offset += line_bytes) __builtin_prefetch(start + offset);
}

void Slice::sort(std::uint64_t* scratch) {
  assert(first_ >> chunk_->shape.shift == last_ >> chunk_->shape.shift);
  copy_keys(scratch);
  active_kernels().sorted.sort(scratch, count(), scratch + count());
  const auto put_back = [&](std::size_t key_bytes) {
    char* const out = chunk_->at<char>(begin_ * key_bytes);
    for (std::size_t i = 0; i < count(); ++i) std::memcpy(out + (i * key_bytes), scratch + i, key_bytes);
  };
  switch (chunk_->shape.key_bytes) {  // For a constant size.
    case 3: put_back(3); break;
    case 4: put_back(4); break;
    default: put_back(8);
  }
  form_ = Form::sorted;
  tighten_sorted_bounds();
}

std::uint32_t Slice::index_of(std::uint64_t cut) const {
  const ChunkShape& shape = chunk_->shape;
  if (form_ == Form::planes) return static_cast<std::uint32_t>((cut - shape.first) / 64);
  if (form_ == Form::buckets)
    return chunk_->at<std::uint16_t>(shape.past_keys())[(cut >> shape.shift) - (shape.first >> shape.shift)];
  std::size_t below = 0;
  for (std::size_t left = count(); left > 0;) {
    const std::size_t half = left / 2;
    const bool is_below = key(below + half) < cut;
    below += is_below ? half + 1 : 0;
    left = is_below ? left - half - 1 : half;
  }
  return static_cast<std::uint32_t>(begin_ + below);
}

std::pair<Slice, Slice> Slice::split(std::uint64_t cut) const {
  std::pair parts(*this, *this);
  auto& [lower, upper] = parts;
  lower.end_ = upper.begin_ = static_cast<std::uint16_t>(index_of(cut));
  lower.last_ = cut - 1;
  upper.first_ = cut;
  if (form_ == Form::sorted) {
    lower.tighten_sorted_bounds();
    upper.tighten_sorted_bounds();
  }
  return parts;
}

void Slice::tighten_sorted_bounds() {
  if (count() == 0) return;
  first_ = key(0);
  last_ = key(count() - 1);
}

}  // namespace bitsieve
