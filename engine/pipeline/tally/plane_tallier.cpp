#include "engine/pipeline/tally/plane_tallier.hpp"

#include <algorithm>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

using kernels::Reach;
using kernels::WordOp;

/// For a slice without triples. Calls visit(keys, origin), both as narrow as the slice's keys.
template <class Visit>
void with_keys(const Slice& slice, std::uint64_t origin, const Visit& visit) {
  if (slice.has_halves()) {
    visit(slice.keys<std::uint32_t>(), static_cast<std::uint32_t>(origin));
  } else {
    visit(slice.keys<std::uint64_t>(), origin);
  }
}

void add_weights(const Slice& slice, std::uint64_t origin, std::uint64_t* low, std::uint64_t* high) {
  for (std::size_t i = 0; i < slice.count(); ++i) {
    const std::uint64_t word = (slice.key(i) - origin) / 64;
    const std::uint64_t bit = slice.key(i) % 64;
    const std::uint64_t before = weight_at(low, high, slice.key(i) - origin);
    const std::uint64_t changed = before ^ std::min<std::uint64_t>(before + slice.weight(i), 3);
    low[word] ^= (changed & 1) << bit;
    high[word] ^= (changed >> 1) << bit;
  }
}

}  // namespace

PlaneTally PlaneTallier::tally(const Leaf& leaf, const Combination& combination) {
  const kernels::WordKernels& words_kernels = active_kernels().words;
  origin_ = leaf.first / 64 * 64;
  const std::size_t words = ((leaf.last - origin_) / 64) + 1;
  // Not a multiple of 4 KiB apart, or a store to one plane would seem to conflict with a load from the next.
  const std::size_t stride = (words / 512 * 512) + 512 + 136;
  std::uint64_t* const low = planes_.room_for(3 * stride);
  std::uint64_t* const spare = low + stride;
  std::uint64_t* const high = combination.need == Need::membership ? nullptr : spare + stride;
  std::fill_n(low, words, 0);
  if (high != nullptr) std::fill_n(high, words, 0);
  zeros_.room_for(words);

  leaf.for_each_group([&](std::span<const Slice> slices) {
    const std::uint32_t group = slices.front().group();
    if (combination.group_needs[group] != Need::membership) {
      count(slices, low, high);
    } else if (group == 0) {
      mark(slices, low);
    } else if (combination.across == Across::sides) {
      mark(slices, high);
    } else {
      std::fill_n(spare, words, 0);
      mark(slices, spare);
      if (combination.across == Across::count_inputs) {
        words_kernels.merge_counters(low, high, spare, zeros_.data(), words);
      } else {
        words_kernels.combine(combination.across == Across::all ? WordOp::both : WordOp::first_only, low,
                              spare, words, low);
      }
    }
  });
  return {.origin = origin_, .words = words, .low = low, .high = high, .spare = spare};
}

void PlaneTallier::mark(std::span<const Slice> slices, std::uint64_t* plane) const {
  const kernels::Kernels& kernels = active_kernels();
  for_each_prefetched(slices, [&](const Slice& slice) {
    if (slice.is_planes()) {
      std::uint64_t* const part = plane + ((slice.first() - origin_) / 64);
      kernels.words.combine(WordOp::either, part, slice.plane(0), slice.count(), part);
    } else if (slice.has_triples()) {
      slice.for_each_span([&](const Triples& triples) {
        kernels.triples.set(triples.bytes, triples.count, static_cast<std::uint32_t>(origin_ - triples.base),
                            plane);
      });
    } else {
      with_keys(slice, origin_, [&]<class Key>(const Key* keys, Key origin) {
        kernels.positions<Key>().change(kernels::BitOp::set, Reach::cache, keys, slice.count(), origin,
                                        plane);
      });
    }
  });
}

void PlaneTallier::count(std::span<const Slice> slices, std::uint64_t* low, std::uint64_t* high) const {
  const kernels::Kernels& kernels = active_kernels();
  for_each_prefetched(slices, [&](const Slice& slice) {
    if (slice.is_planes()) {
      const std::size_t offset = (slice.first() - origin_) / 64;
      kernels.words.merge_counters(low + offset, high + offset, slice.plane(0),
                                   slice.chunk().shape.planes == 2 ? slice.plane(1) : zeros_.data(),
                                   slice.count());
    } else if (slice.has_weights()) {
      add_weights(slice, origin_, low, high);
    } else if (slice.has_triples()) {
      slice.for_each_span([&](const Triples& triples) {
        kernels.triples.count(triples.bytes, triples.count,
                              static_cast<std::uint32_t>(origin_ - triples.base), low, high);
      });
    } else {
      with_keys(slice, origin_, [&]<class Key>(const Key* keys, Key origin) {
        kernels.positions<Key>().count(Reach::cache, keys, slice.count(), origin, low, high);
      });
    }
  });
}

}  // namespace bitsieve
