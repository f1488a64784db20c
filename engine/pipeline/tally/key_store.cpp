#include "engine/pipeline/tally/key_store.hpp"

#include <algorithm>
#include <ranges>

namespace bitsieve {

namespace {

/// Planes are sampled by the stretch of a Roaring container.
constexpr std::uint64_t sampled_plane_bits = 65536;

}  // namespace

// Every leaf visits every group, so thousands of small inputs would cost their number squared.
void KeyStore::combine_full_tiers() {
  while (rule_.has_group_per_input() && groups_.size() >= budget_.groups_a_tier) {
    const auto begin = groups_.end() - static_cast<std::ptrdiff_t>(budget_.groups_a_tier);
    const unsigned tier = groups_.back().tier;
    if (!std::all_of(begin, groups_.end(),
                     [=](const Group& group) { return group.tier == tier && group.runs.empty(); }))
      return;
    combine(begin, groups_.end(), false);
  }
}

void KeyStore::open_group() {
  combine_full_tiers();
  const Samples finished = std::exchange(current_, {});
  // Folding leaves of an intersection only what all its inputs have.
  if (rule_.across == Across::all && has_earlier_) {
    earlier_.keys.keep_only(finished.keys);
    earlier_.planes.keep_only(finished.planes);
  } else {
    earlier_.keys.add(finished.keys);
    earlier_.planes.add(finished.planes);
  }
  has_earlier_ = !groups_.empty();
  groups_.push_back({.need = rule_.need_of_input()});
}

void KeyStore::add(std::vector<Chunk> chunks, std::span<const std::uint64_t> sampled) {
  std::vector<std::uint64_t> planes;
  for (const Chunk& chunk : chunks) {
    if (chunk.shape.form == Form::planes) planes.push_back(chunk.shape.first / sampled_plane_bits);
  }
  groups_.back().chunks.append_range(chunks | std::views::as_rvalue);
  groups_.back().has_fresh_chunks = true;
  if (!sampled.empty()) current_.keys.add(sampled);
  if (!planes.empty()) current_.planes.add(planes);
}

Footprint KeyStore::footprint_of(const Samples& samples, Need need) const {
  Footprint total = samples.keys.footprint(need, rule_.allows_planes());
  const double bits = samples.planes.estimated_keys() * sampled_plane_bits;
  if (rule_.allows_planes()) {
    const double bytes = bits / (need == Need::membership ? 8 : 4);
    return total += {.planes = bytes, .with_room = bytes * 8 / 7};
  }
  return total += {.runs = 2 * bits, .with_room = 4 * bits};  // As if 40% were set, at 5 bytes each.
}

Footprint KeyStore::footprint() const {
  Footprint total = footprint_of(current_, rule_.need_of_input());
  return total += footprint_of(earlier_, groups_.size() > 2 ? rule_.need : Need::membership);
}

void KeyStore::fold(bool to_disk) {
  if (rule_.has_group_per_input()) {
    // Inputs that are finished and wholly in memory become one, so that their number costs nothing.
    const auto current = std::prev(groups_.end());
    auto resident = current;
    while (resident != groups_.begin() && std::prev(resident)->runs.empty()) --resident;
    if (current - resident >= 2) combine(resident, current, to_disk);
  }
  for (Group& group : groups_) {
    if (!std::exchange(group.has_fresh_chunks, false) && (!to_disk || group.chunks.empty())) continue;
    refold(group, {.need = group.need, .chunks = std::exchange(group.chunks, {})}, to_disk);
  }
  if (to_disk) earlier_ = current_ = {};
  has_earlier_ = has_earlier_ && !to_disk;
}

void KeyStore::combine(GroupIterator begin, GroupIterator end, bool to_disk) {
  const unsigned tier = begin->tier + 1;
  folder_.begin(rule_.need, to_disk);
  sweeper_.sweep({std::make_move_iterator(begin), std::make_move_iterator(end)}, rule_.across, rule_.need,
                 folder_);
  *begin = folder_.finish();
  begin->tier = tier;
  groups_.erase(std::next(begin), end);
}

void KeyStore::refold(Group& group, Group part, bool to_disk) {
  std::vector<Group> parts;
  parts.push_back(std::move(part));
  folder_.begin(group.need, to_disk);
  sweeper_.sweep(std::move(parts), Across::pooled, group.need, folder_);
  Group folded = folder_.finish();
  group.chunks.append_range(folded.chunks | std::views::as_rvalue);
  group.runs.append_range(folded.runs);
}

void KeyStore::merge_down_to_fan_in() {
  for (;;) {
    std::size_t runs = 0;
    for (const Group& group : groups_) runs += group.runs.size();
    if (runs <= budget_.fan_in) return;
    // Merges no more than it must, oldest first; the result joins the back of the queue.
    const std::size_t wanted = std::min(budget_.fan_in, runs - budget_.fan_in + 1);
    Group& fullest =
        *std::ranges::max_element(groups_, {}, [](const Group& group) { return group.runs.size(); });
    if (fullest.runs.size() > 1) {
      const auto end =
          fullest.runs.begin() + static_cast<std::ptrdiff_t>(std::min(wanted, fullest.runs.size()));
      Group part{.need = fullest.need, .runs = {fullest.runs.begin(), end}};
      fullest.runs.erase(fullest.runs.begin(), end);
      refold(fullest, std::move(part), true);
    } else {  // Only a rule with a group for each input can have so many groups.
      combine(groups_.begin(), groups_.begin() + static_cast<std::ptrdiff_t>(wanted), true);
      std::ranges::rotate(groups_, std::next(groups_.begin()));
    }
  }
}

void KeyStore::drain(TallySink& sink) {
  merge_down_to_fan_in();
  sweeper_.sweep(std::exchange(groups_, {}), rule_.across, rule_.need, sink);
}

}  // namespace bitsieve
