#include "engine/formats/stored_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "bitsieve/error.hpp"
#include "engine/structures/word_ranges.hpp"
#include "engine/support/active_kernels.hpp"

namespace bitsieve {

using roaring::load;

void for_each_value(std::uint64_t first, std::span<const std::uint64_t> words,
                    const std::function<void(std::span<const std::uint64_t>)>& visit) {
  constexpr std::size_t step = 64;
  std::array<std::uint32_t, (64 * step) + kernels::slack> positions;
  std::array<std::uint64_t, 64 * step> values;
  for (std::size_t from = 0; from < words.size(); from += step) {
    const std::size_t count =
        active_kernels().words.list_ones(&words[from], std::min(step, words.size() - from), positions.data());
    const std::uint64_t base = first + (64 * from);
    std::transform(positions.data(), positions.data() + count, values.data(),
                   [=](std::uint32_t at) { return base + at; });
    if (count > 0) visit({values.data(), count});
  }
}

void StoredDecoder::decode(const StoredPiece& piece, const Input& input, SetFormat format,
                           std::uint64_t largest, ValueSink& sink) {
  name_ = input.name;
  largest_ = largest;
  sink_ = &sink;
  count_ = 0;
  if (format == SetFormat::u32) decode_bare<std::uint32_t>(piece);
  if (format == SetFormat::u64) decode_bare<std::uint64_t>(piece);
  const char* payload = piece.stretch.bytes.data();
  for (const roaring::Container& container : piece.containers) {
    const bool dense = container.values > roaring::max_array_values;
    if (dense || count_ + container.values > max_values) flush_rising_values();
    if (container.has_runs) {
      decode_runs(container, payload);
    } else if (dense) {
      decode_bitset(container, payload);
    } else {
      decode_array(container, payload);
    }
    payload += container.bytes;
  }
  flush_rising_values();
}

template <class Value>
void StoredDecoder::decode_bare(const StoredPiece& piece) {
  const auto* const values = reinterpret_cast<const Value*>(piece.stretch.bytes.data());
  for (std::size_t from = 0; from < piece.values; from += max_values) {
    count_ = std::min(max_values, piece.values - from);
    std::copy_n(values + from, count_, values_.data());
    const bool may_exceed = largest_ < std::numeric_limits<Value>::max();
    flush_values(may_exceed ? active_kernels().positions64.largest(values_.data(), count_) : 0);
  }
}

void StoredDecoder::decode_array(const roaring::Container& container, const char* payload) {
  if (!active_kernels().keys.widen_rising(payload, container.values, container.base, values_.data() + count_))
    throw StreamFault("the values of a container do not rise");
  count_ += container.values;
}

void StoredDecoder::decode_bitset(const roaring::Container& container, const char* payload) {
  std::memcpy(words_.data(), payload, roaring::bitset_bytes);
  if (active_kernels().words.count_ones(words_.data(), roaring::container_words) != container.values)
    throw StreamFault("a container has not as many values as it claims");
  give_words(container.base);
}

void StoredDecoder::decode_runs(const roaring::Container& container, const char* payload) {
  const std::uint32_t runs = load<std::uint16_t>(payload);
  if (roaring::bytes_of_runs(runs) != container.bytes) throw StreamFault("an offset in it is wrong");
  const bool dense = container.values > roaring::max_array_values;
  if (dense) std::fill_n(words_.data(), roaring::container_words, 0);
  std::uint32_t values = 0;
  std::uint32_t end = 0;
  for (std::uint32_t run = 0; run < runs; ++run) {
    const std::uint32_t begin = load<std::uint16_t>(payload, 1 + (2 * run));
    const std::uint32_t length = load<std::uint16_t>(payload, 2 + (2 * run)) + 1U;
    if (begin < end || begin + length > roaring::container_values)
      throw StreamFault("the runs of a container overlap or pass its end");
    end = begin + length;
    values += length;
    if (values > container.values) break;
    if (dense) {
      split_bit_range(
          begin, end, [&](std::size_t word, std::uint64_t mask) { words_.data()[word] |= mask; },
          [&](std::size_t first, std::size_t words) {
            std::fill_n(words_.data() + first, words, UINT64_MAX);
          });
    } else {
      std::iota(values_.data() + count_, values_.data() + count_ + length, container.base + begin);
      count_ += length;
    }
  }
  if (values != container.values) throw StreamFault("a container has not as many values as it claims");
  if (dense) give_words(container.base);
}

void StoredDecoder::flush_values(std::uint64_t highest) {
  check_limit(highest);
  sink_->add_values({values_.data(), std::exchange(count_, 0)});
}

void StoredDecoder::flush_rising_values() {
  if (count_ > 0) flush_values(values_.data()[count_ - 1]);
}

void StoredDecoder::give_words(std::uint64_t base) {
  std::span<const std::uint64_t> words(words_.data(), roaring::container_words);
  while (words.back() == 0) words = words.first(words.size() - 1);
  check_limit(base + (64 * words.size()) - 1 - static_cast<unsigned>(std::countl_zero(words.back())));
  sink_->add_words(base, words);
}

void StoredDecoder::check_limit(std::uint64_t value) const {
  if (value > largest_)
    throw BadInput(
        fmt::format("{} holds the value {}, where none may be above {}", printable(name_), value, largest_));
}

}  // namespace bitsieve
