#include "engine/formats/roaring_encoder.hpp"

#include <algorithm>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {

using roaring::container_values;
using roaring::container_words;

void RoaringEncoder::move_to(std::uint64_t value) {
  if (value - base_ < container_values) return;
  flush();
  base_ = value / container_values * container_values;
}

void RoaringEncoder::add_words(std::uint64_t first, std::span<const std::uint64_t> words) {
  const kernels::WordKernels& kernels = active_kernels().words;
  for (std::size_t from = 0;;) {
    from += kernels.find_nonzero(words.data() + from, words.size() - from);
    if (from == words.size()) return;
    move_to(first + (64 * from));
    const std::size_t offset = (first + (64 * from) - base_) / 64;
    const std::size_t count = std::min(words.size() - from, container_words - offset);
    if (!std::exchange(has_words_, true)) std::fill_n(words_.data(), container_words, 0);
    kernels.combine(kernels::WordOp::either, words_.data() + offset, &words[from], count,
                    words_.data() + offset);
    from += count;
  }
}

void RoaringEncoder::add_values(std::span<const std::uint64_t> values) {
  for (std::size_t i = 0; i < values.size();) {
    move_to(values[i]);
    std::uint16_t* out = halves_.room(std::min<std::size_t>(values.size() - i, container_values));
    for (const std::uint64_t base = base_; i < values.size() && values[i] - base < container_values; ++i)
      *out++ = static_cast<std::uint16_t>(values[i]);
    halves_.grow_to(out);
  }
}

void RoaringEncoder::halves_to_words() {
  if (!std::exchange(has_words_, true)) std::fill_n(words_.data(), container_words, 0);
  for (const std::uint16_t half : halves_.span()) words_.data()[half / 64] |= std::uint64_t{1} << (half % 64);
}

void RoaringEncoder::flush() {
  if (has_words_ || halves_.size() > roaring::max_array_values) {
    halves_to_words();
    emit_words();
  } else if (!halves_.empty()) {
    emit_halves();
  }
  halves_.clear();
  has_words_ = false;
}

void RoaringEncoder::emit(std::uint32_t values, bool has_runs, std::size_t bytes, const void* payload) const {
  emit_({.base = base_, .values = values, .has_runs = has_runs, .bytes = static_cast<std::uint32_t>(bytes)},
        static_cast<const char*>(payload));
}

void RoaringEncoder::emit_halves() {
  const std::span<const std::uint16_t> halves = halves_.span();
  const auto values = static_cast<std::uint32_t>(halves.size());
  std::uint32_t runs = 1;
  for (std::size_t i = 1; i < halves.size(); ++i)
    runs += static_cast<std::uint16_t>(halves[i] - halves[i - 1]) != 1 ? 1U : 0U;
  if (roaring::bytes_of_runs(runs) >= halves.size_bytes()) {
    emit(values, false, halves.size_bytes(), halves.data());
    return;
  }
  std::uint16_t* out = runs_.data();
  *out++ = static_cast<std::uint16_t>(runs);
  for (std::size_t begin = 0, end = 1; begin < halves.size(); begin = end++) {
    while (end < halves.size() && halves[end] == halves[end - 1] + 1) ++end;
    *out++ = halves[begin];
    *out++ = static_cast<std::uint16_t>(end - begin - 1);
  }
  emit(values, true, roaring::bytes_of_runs(runs), runs_.data());
}

void RoaringEncoder::emit_words() {
  const kernels::WordKernels& kernels = active_kernels().words;
  const std::uint64_t* const words = words_.data();
  std::uint32_t* const positions = positions_.data();
  const auto values = static_cast<std::uint32_t>(kernels.count_ones(words, container_words));
  if (values <= roaring::max_array_values) {
    kernels.list_ones(words, container_words, positions);
    std::transform(positions, positions + values, halves_.resize(values),
                   [](std::uint32_t at) { return static_cast<std::uint16_t>(at); });
    emit_halves();
    return;
  }
  // A bit where each run begins, and one just after it.
  std::uint64_t* const edges = edges_.data();
  edges[0] = words[0] ^ (words[0] << 1);
  for (std::size_t i = 1; i < container_words; ++i)
    edges[i] = words[i] ^ ((words[i] << 1) | (words[i - 1] >> 63));
  const auto runs = static_cast<std::uint32_t>((kernels.count_ones(edges, container_words) + 1) / 2);
  if (roaring::bytes_of_runs(runs) >= roaring::bitset_bytes) {
    emit(values, false, roaring::bitset_bytes, words);
    return;
  }
  positions[kernels.list_ones(edges, container_words, positions)] = container_values;
  std::uint16_t* out = runs_.data();
  *out++ = static_cast<std::uint16_t>(runs);
  for (std::size_t run = 0; run < runs; ++run) {
    *out++ = static_cast<std::uint16_t>(positions[2 * run]);
    *out++ = static_cast<std::uint16_t>(positions[(2 * run) + 1] - positions[2 * run] - 1);
  }
  emit(values, true, roaring::bytes_of_runs(runs), runs_.data());
}

std::uint64_t RoaringHeader::take(bool wide, Bytes& out) {
  if (wide) append_value(bucket(), out);
  const std::size_t start = out.size();
  const auto count = static_cast<std::uint32_t>(containers_.size());
  const bool has_runs = std::ranges::any_of(containers_, &roaring::Container::has_runs);
  append_value(has_runs ? roaring::opening_with_runs | ((count - 1) << 16) : roaring::opening_without_runs,
               out);
  if (!has_runs) append_value(count, out);
  for (std::size_t i = 0; has_runs && i < count; ++i) {
    if (i % 8 == 0) out.push_back(0);
    out.span().back() = static_cast<char>(out.span().back() | (containers_[i].has_runs ? 1 << (i % 8) : 0));
  }
  for (const roaring::Container& container : containers_)
    append_value((static_cast<std::uint32_t>(container.base) >> 16) | ((container.values - 1) << 16), out);

  const bool has_offsets = !has_runs || count >= roaring::containers_for_offsets;
  const std::size_t header_bytes = out.size() - start + (has_offsets ? 4 * count : 0);
  std::uint64_t payload_bytes = 0;
  for (const roaring::Container& container : containers_) {
    if (has_offsets) append_value(static_cast<std::uint32_t>(header_bytes + payload_bytes), out);
    payload_bytes += container.bytes;
  }
  containers_.clear();
  return payload_bytes;
}

}  // namespace bitsieve
