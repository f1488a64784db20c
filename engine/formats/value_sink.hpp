// The forms in which a stored set's values are handed on.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "engine/formats/roaring.hpp"
#include "kernels/kernels.hpp"

namespace bitsieve {

/// Takes natural numbers. What it is given is valid during the call.
class ValueSink {
 public:
  /// The most in one call of add_values().
  static constexpr std::size_t max_values = 2 * std::size_t{roaring::max_array_values};

  ValueSink() = default;
  ValueSink(const ValueSink&) = delete;
  ValueSink& operator=(const ValueSink&) = delete;
  virtual ~ValueSink() = default;

  /// A bit for each value of a container, from its `first` to the last word that has any. By default they go
  /// to add_values().
  virtual void add_words(std::uint64_t first, std::span<const std::uint64_t> words);
  /// Offers a container as rising 16-bit values, with slack. If declined, they come through add_values().
  virtual bool takes_quarters(std::uint64_t /*base*/, const char* /*quarters*/, std::size_t /*count*/) {
    return false;
  }
  virtual void add_values(std::span<const std::uint64_t> values) = 0;
};

/// Gives a sink rising containers, and gathers the small ones that it declines into batches of values.
class ContainerFeed {
 public:
  explicit ContainerFeed(ValueSink& sink) : sink_(sink) {}

  /// A whole container's words.
  void give_words(std::uint64_t base, const std::uint64_t* words);
  void give_quarters(std::uint64_t base, const char* quarters, std::size_t count);
  void flush();

 private:
  ValueSink& sink_;
  std::array<std::uint64_t, ValueSink::max_values + kernels::slack> values_;
  std::size_t count_ = 0;
};

/// Calls visit(values) for the ones in `words`, a few thousand at a time.
void for_each_value(std::uint64_t first, std::span<const std::uint64_t> words,
                    const std::function<void(std::span<const std::uint64_t>)>& visit);

}  // namespace bitsieve
