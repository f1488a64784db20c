// Filter: inserting, testing and removing keys.
#include <fmt/format.h>

#include <vector>

#include "bitsieve/error.hpp"
#include "engine/structures/prober.hpp"

namespace bitsieve {
namespace {

using kernels::Probes;
using std::uint64_t;

/// Calls visit(prober, probe) for one key's probes while it returns true, with none of a batch's set-up.
template <class Visit>
bool probe_one(const Filter& filter, const detail::Keys& key, const Visit& visit) {
  Prober<1> prober(filter.shape(), kernels::Reach::cache);
  uint64_t hash = 0;
  hash_keys(key, hashing_of(filter), 0, 1, &hash);
  // The last answer is passed on without a branch, which could not be predicted.
  for (unsigned probe = 0;; ++probe) {
    const uint64_t own = probe == 0 ? hash : kernels::mixed(hash + (probe * golden_step));
    if (probe + 1 == filter.shape().probes) return visit(prober, probes_of({&own, 1}));
    if (!visit(prober, probes_of({&own, 1}))) return false;
  }
}

/// The least hash that lands in a stretch. Stretches begin at multiples of 64 slots, and so share no word.
uint64_t first_hash(const FilterShape& shape, std::size_t stretch, std::size_t stretches) {
  __extension__ using Wide = unsigned __int128;
  const uint64_t slots = slots_of(shape);
  const uint64_t first_slot = slots / stretches / 64 * 64 * stretch;
  const auto least = static_cast<uint64_t>(((Wide{first_slot} << 64) + slots - 1) / slots);
  return (least + ~slot_mask(shape)) & slot_mask(shape);
}

}  // namespace

void FilterInternals::insert(Filter& filter, Hashes hashes) {
  uint64_t* const bits = words(filter).data();
  const std::size_t stretches = stretches_for(filter.bits_, hashes.size());
  if (stretches == 1) {
    Strider strider(filter);
    strider.for_each_probe(hashes, [&](const Probes& probes) { strider.set(probes, bits); });
    return;
  }
  parallel_ranges(stretches, [&](std::size_t begin, std::size_t end) {
    const uint64_t least = first_hash(filter.shape_, begin, stretches);
    const uint64_t most = end == stretches ? UINT64_MAX : first_hash(filter.shape_, end, stretches) - 1;
    Strider strider(filter);
    alignas(64) Stride own;
    strider.for_each_probe(hashes, [&](const Probes& probes) {
      const std::size_t count = active_kernels().positions64.copy_between(
          hashes_of(probes, own.data()), probes.count, least, most, own.data());
      strider.set(probes_of({own.data(), count}), bits);
    });
  });
}

void FilterInternals::test(const Filter& filter, Hashes hashes, std::uint8_t* hits) {
  Strider strider(filter);
  strider.for_each_stride(
      hashes, [&](std::size_t from, const Probes& first) { strider.test_keys(first, hits + from); });
}

bool FilterInternals::remove(Filter& filter, Hashes hashes) {
  uint64_t* const counters = words(filter).data();
  Strider strider(filter);
  uint64_t lowered = 0;
  bool stuck = false;
  strider.for_each_probe(hashes, [&](const Probes& probes) {
    const std::size_t count = stuck ? 0 : strider.lower(probes, counters);
    lowered += count;
    stuck = stuck || count < probes.count;
  });
  if (!stuck) return true;
  strider.for_each_probe(hashes, [&](Probes probes) {
    probes.count = std::min(probes.count, lowered);
    strider.set(probes, counters);
    lowered -= probes.count;
  });
  return false;
}

void Filter::insert_key(const detail::Keys& key) {
  probe_one(*this, key, [&](Prober<1>& prober, const Probes& probe) {
    prober.set(probe, BitmapInternals::words(bits_));
    return true;
  });
}

bool Filter::test_key(const detail::Keys& key) const {
  return probe_one(*this, key, [&](Prober<1>& prober, const Probes& probe) {
    std::uint8_t hit = 0;
    prober.test(probe, bits_.words().data(), &hit);
    return hit != 0;
  });
}

void Filter::insert_keys(const detail::Keys& keys) {
  if (stretches_for(bits_, keys.count) == 1) {
    uint64_t* const words = FilterInternals::words(*this).data();
    Strider strider(*this);
    strider.for_each_stride(keys, 0, keys.count, [&](std::size_t, const Probes& first) {
      strider.for_each_probe(first, [&](const Probes& probes) { strider.set(probes, words); });
    });
    return;
  }
  // Every thread needs every hash, so they are worked out first, a round at a time.
  constexpr std::size_t round_keys = std::size_t{1} << 18;
  std::vector<uint64_t> hashes(std::min(keys.count, round_keys));
  for (std::size_t from = 0; from < keys.count; from += round_keys) {
    const std::size_t count = std::min(round_keys, keys.count - from);
    for_each_part(count, stride_keys, [&](std::size_t begin, std::size_t end) {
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
    Strider strider(*this);
    strider.for_each_stride(keys, begin, end, [&](std::size_t from, const Probes& first) {
      strider.test_keys(first, &hits[from]);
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
