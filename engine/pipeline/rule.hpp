// What a command asks of the tallies. The inputs fall into groups; each group is tallied by itself, the
// groups' tallies combine into one weight for each key, and the keys within a range of weights are the
// answer.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bitsieve/jobs.hpp"
#include "engine/formats/number_printer.hpp"

namespace bitsieve {

/// How much a tally must tell about a key.
enum class Need : std::uint8_t {
  membership,   // One bit plane, or bare keys.
  up_to_three,  // Two bit planes, or keys with weights.
  full_count,   // Keys with weights.
};

enum class Across : std::uint8_t {
  pooled,        // All inputs are one group, and a key's weight is its number of rows.
  all,           // Each input is a group; keeps the keys of all.
  first_only,    // The first input against the rest; keeps the keys that only it has.
  sides,         // The first input against the rest; the weight is a Side.
  count_inputs,  // Each input is a group, and a key's weight is the number of groups that have it.
};

struct Rule {
  Across across = Across::pooled;
  /// Of the combined tally.
  Need need = Need::membership;
  Times weights{};
  Label label = Label::none;

  /// Such groups can be combined in any order, and so before the last has been read.
  [[nodiscard]] bool has_group_per_input() const {
    return across == Across::all || across == Across::count_inputs;
  }
  [[nodiscard]] bool opens_group(std::size_t input) const {
    return input == 0 || has_group_per_input() || (input == 1 && across != Across::pooled);
  }
  [[nodiscard]] Need need_of_input() const { return across == Across::pooled ? need : Need::membership; }
  [[nodiscard]] bool allows_planes() const { return need != Need::full_count; }
};

}  // namespace bitsieve
