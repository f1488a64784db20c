// Takes the probes of keys to the kernels of a filter's kind.
#pragma once

#include <array>

#include "engine/structures/bitmap_internals.hpp"
#include "engine/structures/filter_internals.hpp"
#include "engine/structures/filter_layout.hpp"
#include "engine/structures/key_hashing.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve {

/// Enough to hide a kernel's start and end. Measured: fewer, to fit the first-level cache, are no faster.
inline constexpr std::size_t stride_keys = 4096;
using Stride = std::array<std::uint64_t, stride_keys + kernels::slack>;

/// Each probe has a hash of its own. Double hashing is cheaper, but misses low rates in small filters.
inline kernels::Probes probes_of(Hashes hashes, unsigned probe = 0) {
  return {.values = hashes.data(), .count = hashes.size(), .offset = probe * golden_step};
}

/// Applies up to `Most` probes at a time to a filter's words.
template <std::size_t Most>
class Prober {
 public:
  Prober(const FilterShape& shape, kernels::Reach reach)
      : kernels_(active_kernels()), shape_(shape), reach_(reach) {}

  void set(const kernels::Probes& probes, std::uint64_t* words) {
    if (shape_.has_blocks()) {
      kernels_.filters.set_blocks(probes, blocks(), words);
    } else if (shape_.kind == FilterKind::classic) {
      kernels_.positions64.change(kernels::BitOp::set, reach_, locate(probes), probes.count, 0, words);
    } else {
      kernels_.filters.raise_counters(reach_, locate(probes), probes.count, words);
    }
  }

  void test(const kernels::Probes& probes, const std::uint64_t* words, std::uint8_t* hits) {
    if (shape_.has_blocks()) {
      kernels_.filters.test_blocks(probes, blocks(), words, hits);
    } else if (shape_.kind == FilterKind::classic) {
      kernels_.positions64.test(reach_, locate(probes), probes.count, words, hits);
    } else {
      kernels_.filters.test_counters(reach_, locate(probes), probes.count, words, hits);
    }
  }

  std::size_t lower(const kernels::Probes& probes, std::uint64_t* words) {
    return kernels_.filters.lower_counters(reach_, locate(probes), probes.count, words);
  }

 private:
  [[nodiscard]] kernels::Blocks blocks() const {
    return {.count = slots_of(shape_), .mask = slot_mask(shape_), .reach = reach_};
  }

  const std::uint64_t* locate(const kernels::Probes& probes) {
    const std::uint64_t* const hashes = hashes_of(probes, slots_.data());
    if constexpr (Most == 1) {
      slots_[0] = kernels::reduced(*hashes, slots_of(shape_));
    } else {
      kernels_.filters.reduce(hashes, probes.count, slots_of(shape_), slots_.data());
    }
    return slots_.data();
  }

  const kernels::Kernels& kernels_;
  const FilterShape& shape_;
  kernels::Reach reach_;
  alignas(Most > 1 ? 64 : 8) std::array<std::uint64_t, Most> slots_;
};

/// Takes a batch through a filter, a stride of keys at a time.
class Strider : public Prober<stride_keys> {
 public:
  explicit Strider(const Filter& filter)
      : Prober(filter.shape(), BitmapInternals::reach(FilterInternals::bits(filter))), filter_(filter) {}

  /// Calls body(from, first probes) for each stride of keys [begin, end).
  template <class Body>
  void for_each_stride(const detail::Keys& keys, std::size_t begin, std::size_t end, const Body& body) {
    for (std::size_t from = begin; from < end; from += stride_keys)
      body(from,
           first_probes(keys, hashing_of(filter_), from, std::min(stride_keys, end - from), hashes_.data()));
  }
  template <class Body>
  void for_each_stride(Hashes hashes, const Body& body) {
    for (std::size_t from = 0; from < hashes.size(); from += stride_keys)
      body(from, probes_of(hashes.subspan(from, std::min(stride_keys, hashes.size() - from))));
  }

  /// Calls body(probes) for every probe of a stride's keys.
  template <class Body>
  void for_each_probe(const kernels::Probes& first, const Body& body) {
    if (filter_.shape().probes == 1) {
      body(first);
      return;
    }
    const Hashes hashes(hashes_of(first, hashes_.data()), first.count);
    for (unsigned probe = 0; probe < filter_.shape().probes; ++probe) body(probes_of(hashes, probe));
  }
  /// The same for a batch, in an order that is the same each time.
  template <class Body>
  void for_each_probe(Hashes hashes, const Body& body) {
    for_each_stride(hashes, [&](std::size_t, const kernels::Probes& first) { for_each_probe(first, body); });
  }

  /// Only the keys that passed one probe go on to the next, so most absent keys cost a probe or two.
  void test_keys(const kernels::Probes& first, std::uint8_t* hits) {
    const std::uint64_t* const words = FilterInternals::bits(filter_).words().data();
    if (filter_.shape().probes == 1) {
      test(first, words, hits);
      return;
    }
    const Hashes hashes(hashes_of(first, hashes_.data()), first.count);
    test(probes_of(hashes), words, hits);
    Stride passed;
    std::array<std::uint16_t, stride_keys> places;
    std::array<std::uint8_t, stride_keys> again;
    std::size_t count = hashes.size();
    for (unsigned probe = 1; probe < filter_.shape().probes && count > 0; ++probe) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t place = probe == 1 ? i : places[i];
        places[kept] = static_cast<std::uint16_t>(place);
        passed[kept] = hashes[place];
        kept += hits[place];
      }
      count = kept;
      test(probes_of({passed.data(), count}, probe), words, again.data());
      for (std::size_t i = 0; i < count; ++i) hits[places[i]] = again[i];
    }
  }

 private:
  const Filter& filter_;
  alignas(64) Stride hashes_;
};

}  // namespace bitsieve
