#include "engine/formats/value_sink.hpp"

#include <algorithm>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {

void ValueSink::add_words(std::uint64_t first, std::span<const std::uint64_t> words) {
  for_each_value(first, words, [this](std::span<const std::uint64_t> values) { add_values(values); });
}

void ContainerFeed::give_words(std::uint64_t base, const std::uint64_t* words) {
  flush();
  std::size_t count = roaring::container_words;
  while (count > 0 && words[count - 1] == 0) --count;
  if (count > 0) sink_.add_words(base, {words, count});
}

void ContainerFeed::give_quarters(std::uint64_t base, const char* quarters, std::size_t count) {
  if (sink_.takes_quarters(base, quarters, count)) return;
  if (count_ + count > ValueSink::max_values) flush();
  active_kernels().quarters.widen(quarters, count, base, &values_[count_]);
  count_ += count;
}

void ContainerFeed::flush() {
  if (count_ > 0) sink_.add_values({values_.data(), std::exchange(count_, 0)});
}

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

}  // namespace bitsieve
