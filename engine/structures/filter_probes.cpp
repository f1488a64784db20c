// Filter: inserting, testing and removing keys.
#include <fmt/format.h>

#include <array>
#include <vector>

#include "bitsieve/error.hpp"
#include "engine/structures/bitmap_internals.hpp"
#include "engine/structures/filter_internals.hpp"
#include "engine/structures/filter_layout.hpp"
#include "engine/structures/key_hashing.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve {
namespace {

using kernels::Reach;
using std::uint64_t;

constexpr std::size_t max_stride = 4096;
using Stride = std::array<uint64_t, max_stride + kernels::slack>;

void set_slots(FilterKind kind, Reach reach, Hashes probes, const uint64_t* slots, uint64_t* words) {
  const kernels::Kernels& table = active_kernels();
  switch (kind) {
    case FilterKind::blocked:
    case FilterKind::parquet:
      table.filters.set_blocks(reach, probes.data(), slots, probes.size(), words);
      break;
    case FilterKind::classic:
      table.positions64.change(kernels::BitOp::set, reach, slots, probes.size(), 0, words);
      break;
    case FilterKind::counting: table.filters.raise_counters(reach, slots, probes.size(), words); break;
  }
}

void test_slots(FilterKind kind, Reach reach, Hashes probes, const uint64_t* slots, const uint64_t* words,
                std::uint8_t* hits) {
  const kernels::Kernels& table = active_kernels();
  switch (kind) {
    case FilterKind::blocked:
    case FilterKind::parquet:
      table.filters.test_blocks(reach, probes.data(), slots, probes.size(), words, hits);
      break;
    case FilterKind::classic: table.positions64.test(reach, slots, probes.size(), words, hits); break;
    case FilterKind::counting: table.filters.test_counters(reach, slots, probes.size(), words, hits); break;
  }
}

/// Calls visit(probe's hash, slot) for one key's probes while it returns true, with none of a batch's set-up.
template <class Visit>
bool probe_one(const Filter& filter, const detail::Keys& key, const Visit& visit) {
  const FilterShape& shape = filter.shape();
  uint64_t hash = 0;
  hash_keys(key, hashing_of(filter), 0, 1, &hash);
  // The last answer is passed on without a branch, which could not be predicted.
  for (unsigned probe = 0;; ++probe) {
    const uint64_t own = probe == 0 ? hash : kernels::mixed(hash + (probe * golden_step));
    if (probe + 1 == shape.probes)
      return visit(own, kernels::reduced(own & slot_mask(shape), slots_of(shape)));
    if (!visit(own, kernels::reduced(own & slot_mask(shape), slots_of(shape)))) return false;
  }
}

/// Takes strides of hashes to their slots.
class Prober {
 public:
  explicit Prober(const Filter& filter)
      : kernels_(active_kernels()),
        shape_(filter.shape()),
        reach_(BitmapInternals::reach(FilterInternals::bits(filter))) {}

  /// Calls body(from, count). Short strides stay in the first-level cache; long ones keep prefetches going.
  template <class Body>
  void for_each_stride(std::size_t begin, std::size_t end, const Body& body) const {
    const std::size_t stride = reach_ == kernels::Reach::cache ? max_stride / 8 : max_stride;
    for (; begin < end; begin += stride) body(begin, std::min(stride, end - begin));
  }

  /// Each probe has a hash of its own. Double hashing is cheaper, but misses low rates in small filters.
  Hashes probe_hashes(Hashes keys, unsigned probe) {
    if (probe == 0) return keys;
    kernels_.filters.mix(keys.data(), keys.size(), probe * golden_step, hashes_.data());
    return {hashes_.data(), keys.size()};
  }

  Hashes only_between(Hashes probes, uint64_t least, uint64_t most) {
    return {hashes_.data(),
            kernels_.positions64.copy_between(probes.data(), probes.size(), least, most, hashes_.data())};
  }

  void set(Hashes probes, uint64_t* words) { set_slots(shape_.kind, reach_, probes, locate(probes), words); }
  void test(Hashes probes, const uint64_t* words, std::uint8_t* hits) {
    test_slots(shape_.kind, reach_, probes, locate(probes), words, hits);
  }

  std::size_t lower(Hashes probes, uint64_t* words) {
    return kernels_.filters.lower_counters(reach_, locate(probes), probes.size(), words);
  }

 private:
  const uint64_t* locate(Hashes probes) {
    if (const uint64_t mask = slot_mask(shape_); mask != UINT64_MAX) {
      std::ranges::transform(probes, slots_.begin(), [=](uint64_t hash) { return hash & mask; });
      probes = {slots_.data(), probes.size()};
    }
    kernels_.filters.reduce(probes.data(), probes.size(), slots_of(shape_), slots_.data());
    return slots_.data();
  }

  const kernels::Kernels& kernels_;
  const FilterShape& shape_;
  kernels::Reach reach_;
  alignas(64) Stride hashes_;
  alignas(64) Stride slots_;
};

/// Calls body(probes) for every probe of every key, in an order that is the same each time.
template <class Body>
void for_each_probe(Prober& prober, const FilterShape& shape, Hashes keys, const Body& body) {
  prober.for_each_stride(0, keys.size(), [&](std::size_t from, std::size_t count) {
    for (unsigned probe = 0; probe < shape.probes; ++probe)
      body(prober.probe_hashes(keys.subspan(from, count), probe));
  });
}

/// The least hash that lands in a stretch. Stretches begin at multiples of 64 slots, and so share no word.
uint64_t first_hash(const FilterShape& shape, std::size_t stretch, std::size_t stretches) {
  __extension__ using Wide = unsigned __int128;
  const uint64_t slots = slots_of(shape);
  const uint64_t first_slot = slots / stretches / 64 * 64 * stretch;
  const auto least = static_cast<uint64_t>(((Wide{first_slot} << 64) + slots - 1) / slots);
  return (least + ~slot_mask(shape)) & slot_mask(shape);
}

/// Only the keys that passed one probe go on to the next, so most absent keys cost a probe or two.
void test_stride(Prober& prober, const Filter& filter, Hashes keys, std::uint8_t* hits) {
  const uint64_t* const words = FilterInternals::bits(filter).words().data();
  prober.test(keys, words, hits);
  Stride passed;
  std::array<std::uint16_t, max_stride> places;
  std::array<std::uint8_t, max_stride> again;
  std::size_t count = keys.size();
  for (unsigned probe = 1; probe < filter.shape().probes && count > 0; ++probe) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t place = probe == 1 ? i : places[i];
      places[kept] = static_cast<std::uint16_t>(place);
      passed[kept] = keys[place];
      kept += hits[place];
    }
    count = kept;
    prober.test(prober.probe_hashes({passed.data(), count}, probe), words, again.data());
    for (std::size_t i = 0; i < count; ++i) hits[places[i]] = again[i];
  }
}

}  // namespace

void FilterInternals::insert(Filter& filter, Hashes hashes) {
  const FilterShape& shape = filter.shape_;
  uint64_t* const bits = words(filter).data();
  const std::size_t stretches = stretches_for(filter.bits_, hashes.size());
  if (stretches == 1) {
    Prober prober(filter);
    for_each_probe(prober, shape, hashes, [&](Hashes probes) { prober.set(probes, bits); });
    return;
  }
  parallel_ranges(stretches, [&](std::size_t begin, std::size_t end) {
    const uint64_t least = first_hash(shape, begin, stretches);
    const uint64_t most = end == stretches ? UINT64_MAX : first_hash(shape, end, stretches) - 1;
    Prober prober(filter);
    for_each_probe(prober, shape, hashes,
                   [&](Hashes probes) { prober.set(prober.only_between(probes, least, most), bits); });
  });
}

void FilterInternals::test(const Filter& filter, Hashes hashes, std::uint8_t* hits) {
  Prober prober(filter);
  prober.for_each_stride(0, hashes.size(), [&](std::size_t from, std::size_t count) {
    test_stride(prober, filter, hashes.subspan(from, count), hits + from);
  });
}

bool FilterInternals::remove(Filter& filter, Hashes hashes) {
  uint64_t* const counters = words(filter).data();
  Prober prober(filter);
  uint64_t lowered = 0;
  bool stuck = false;
  for_each_probe(prober, filter.shape_, hashes, [&](Hashes probes) {
    const std::size_t count = stuck ? 0 : prober.lower(probes, counters);
    lowered += count;
    stuck = stuck || count < probes.size();
  });
  if (!stuck) return true;
  for_each_probe(prober, filter.shape_, hashes, [&](Hashes probes) {
    probes = probes.first(std::min(probes.size(), lowered));
    prober.set(probes, counters);
    lowered -= probes.size();
  });
  return false;
}

void Filter::insert_key(const detail::Keys& key) {
  probe_one(*this, key, [&](uint64_t hash, uint64_t slot) {
    set_slots(shape_.kind, Reach::cache, {&hash, 1}, &slot, BitmapInternals::words(bits_));
    return true;
  });
}

bool Filter::test_key(const detail::Keys& key) const {
  return probe_one(*this, key, [&](uint64_t hash, uint64_t slot) {
    std::uint8_t hit = 0;
    test_slots(shape_.kind, Reach::cache, {&hash, 1}, &slot, bits_.words().data(), &hit);
    return hit != 0;
  });
}

void Filter::insert_keys(const detail::Keys& keys) {
  if (stretches_for(bits_, keys.count) == 1) {
    alignas(64) Stride hashes;
    Prober(*this).for_each_stride(0, keys.count, [&](std::size_t from, std::size_t count) {
      hash_keys(keys, hashing_of(*this), from, count, hashes.data());
      FilterInternals::insert(*this, {hashes.data(), count});
    });
    return;
  }
  // Every thread needs every hash, so they are worked out first, a round at a time.
  constexpr std::size_t round_keys = std::size_t{1} << 18;
  std::vector<uint64_t> hashes(std::min(keys.count, round_keys));
  for (std::size_t from = 0; from < keys.count; from += round_keys) {
    const std::size_t count = std::min(round_keys, keys.count - from);
    for_each_part(count, max_stride, [&](std::size_t begin, std::size_t end) {
      hash_keys(keys, hashing_of(*this), from + begin, end - begin, &hashes[begin]);
    });
    FilterInternals::insert(*this, {hashes.data(), count});
  }
}

void Filter::test_keys(const detail::Keys& keys, std::span<std::uint8_t> hits) const {
  if (hits.size() != keys.count) {
    throw BadArgument(
        fmt::format("may_contain_many got {} keys but room for {} answers", keys.count, hits.size()));
  }
  for_each_part(keys.count, parallel_positions, [&](std::size_t begin, std::size_t end) {
    Prober prober(*this);
    alignas(64) Stride hashes;
    prober.for_each_stride(begin, end, [&](std::size_t from, std::size_t count) {
      hash_keys(keys, hashing_of(*this), from, count, hashes.data());
      test_stride(prober, *this, {hashes.data(), count}, &hits[from]);
    });
  });
}

void Filter::remove_keys(const detail::Keys& keys) {
  if (shape_.kind != FilterKind::counting) throw BadArgument("only a counting filter can remove keys");
  std::vector<uint64_t> hashes(keys.count);
  hash_keys(keys, hashing_of(*this), 0, keys.count, hashes.data());
  if (!FilterInternals::remove(*this, hashes)) throw BadArgument("a key to be removed is not in the filter");
}

}  // namespace bitsieve
