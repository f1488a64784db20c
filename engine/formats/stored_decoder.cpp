#include "engine/formats/stored_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bitsieve/error.hpp"
#include "engine/structures/word_ranges.hpp"
#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

struct ValueLimit {
  void check(std::uint64_t value) const {
    if (value > largest)
      throw BadInput(
          fmt::format("{} holds the value {}, where none may be above {}", printable(name), value, largest));
  }

  std::string_view name;
  std::uint64_t largest;
};

template <class Value>
void decode_bare(const StoredPiece& piece, const ValueLimit& limit, ValueSink& sink) {
  const auto* const stored = reinterpret_cast<const Value*>(piece.stretch.bytes.data());
  std::array<std::uint64_t, ValueSink::max_values> values;
  for (std::size_t from = 0; from < piece.values; from += values.size()) {
    const std::size_t count = std::min(values.size(), piece.values - from);
    std::copy_n(stored + from, count, values.data());
    if (limit.largest < std::numeric_limits<Value>::max())
      limit.check(active_kernels().positions64.largest(values.data(), count));
    sink.add_values({values.data(), count});
  }
}

class ContainerDecoder {
 public:
  ContainerDecoder(const ValueLimit& limit, ValueSink& sink) : limit_(limit), feed_(sink) {}

  void decode(const StoredPiece& piece) {
    const char* payload = piece.stretch.bytes.data();
    for (const roaring::Container& container : piece.containers) {
      if (container.has_runs) {
        decode_runs(container, payload);
      } else if (container.values > roaring::max_array_values) {
        decode_bitset(container, payload);
      } else {
        require_intact(kernels_.quarters.rise(payload, container.values),
                       "the values of a container do not rise");
        give_quarters(container, payload);
      }
      payload += container.bytes;
    }
    feed_.flush();
  }

 private:
  static constexpr const char* miscounted = "a container has not as many values as it claims";

  void decode_bitset(const roaring::Container& container, const char* payload) {
    std::memcpy(words_.data(), payload, roaring::bitset_bytes);
    require_intact(kernels_.words.count_ones(words_.data(), words_.size()) == container.values, miscounted);
    give_words(container);
  }

  void decode_runs(const roaring::Container& container, const char* payload) {
    const std::uint32_t runs = load<std::uint16_t>(payload);
    require_intact(roaring::bytes_of_runs(runs) == container.bytes, "an offset in it is wrong");
    const bool dense = container.values > roaring::max_array_values;
    if (dense) words_.fill(0);
    std::uint32_t values = 0;
    std::uint32_t end = 0;
    for (std::uint32_t run = 0; run < runs; ++run) {
      const auto begin = load<std::uint16_t>(payload, 1 + (2 * run));
      const std::uint32_t length = load<std::uint16_t>(payload, 2 + (2 * run)) + 1U;
      require_intact(begin >= end && begin + length <= roaring::container_values,
                     "the runs of a container overlap or pass its end");
      require_intact(values + length <= container.values, miscounted);
      end = begin + length;
      if (dense) {
        split_bit_range(
            begin, end, [&](std::size_t word, std::uint64_t mask) { words_[word] |= mask; },
            [&](std::size_t first, std::size_t words) {
              std::fill_n(words_.data() + first, words, UINT64_MAX);
            });
      } else {
        std::iota(&quarters_[values], &quarters_[values + length], begin);
      }
      values += length;
    }
    require_intact(values == container.values, miscounted);
    if (dense) {
      give_words(container);
    } else {
      give_quarters(container, reinterpret_cast<const char*>(quarters_.data()));
    }
  }

  void give_quarters(const roaring::Container& container, const char* quarters) {
    limit_.check(container.base + load<std::uint16_t>(quarters, container.values - 1));
    feed_.give_quarters(container.base, quarters, container.values);
  }

  void give_words(const roaring::Container& container) {
    std::size_t last = words_.size() - 1;
    while (words_[last] == 0) --last;
    limit_.check(container.base + (64 * last) + 63 - static_cast<unsigned>(std::countl_zero(words_[last])));
    feed_.give_words(container.base, words_.data());
  }

  const kernels::Kernels& kernels_ = active_kernels();
  const ValueLimit& limit_;
  ContainerFeed feed_;
  alignas(64) std::array<std::uint64_t, roaring::container_words> words_;
  std::array<std::uint16_t, roaring::max_array_values + kernels::slack> quarters_;
};

}  // namespace

void decode_piece(const StoredPiece& piece, const Input& input, SetFormat format, std::uint64_t largest,
                  ValueSink& sink) {
  const ValueLimit limit{.name = input.name, .largest = largest};
  if (format == SetFormat::u32) {
    decode_bare<std::uint32_t>(piece, limit, sink);
  } else if (format == SetFormat::u64) {
    decode_bare<std::uint64_t>(piece, limit, sink);
  } else {
    ContainerDecoder(limit, sink).decode(piece);
  }
}

}  // namespace bitsieve
