// What a command asks of the sifter, which serves text keys and the commands that print rows.
#pragma once

#include <cstdint>

#include "engine/pipeline/rule.hpp"

namespace bitsieve {

/// What a key's tally records.
enum class Weighing : std::uint8_t {
  none,            // The key has no tally, and weighs 1.
  rows,            // Its rows.
  inputs,          // The inputs that hold it; above them, the last of those.
  leading_inputs,  // How many inputs in a row, from the first, hold it.
  sides,           // A Side.
};

/// What became of a row's key at the table.
enum class Fate : std::uint8_t { absent, found, introduced, keyless, spilled };

struct SiftRule {
  /// The keys of a key command.
  static SiftRule for_keys(const Rule& rule, std::size_t inputs) {
    switch (rule.across) {
      case Across::all:
        return {.adding_inputs = 1, .weighing = Weighing::leading_inputs, .weights = Times::exactly(inputs)};
      case Across::first_only:
        return {.adding_inputs = 1, .weighing = Weighing::sides, .weights = Times::exactly(1)};
      case Across::sides: return {.weighing = Weighing::sides};
      case Across::count_inputs: return {.weighing = Weighing::inputs, .weights = rule.weights};
      case Across::pooled: break;
    }
    return {.weighing = rule.need == Need::membership ? Weighing::none : Weighing::rows,
            .weights = rule.weights};
  }
  static SiftRule for_first_rows() { return {.picked_fates = bit(Fate::introduced) | bit(Fate::keyless)}; }
  /// The rows of the input that is read after so many lists.
  static SiftRule for_rows_after(std::size_t lists, bool in_a_list) {
    return {.adding_inputs = lists,
            .picked_fates = in_a_list ? bit(Fate::found) : bit(Fate::absent) | bit(Fate::keyless),
            .first_picked_input = lists};
  }

  static constexpr unsigned bit(Fate fate) { return 1U << static_cast<unsigned>(fate); }

  [[nodiscard]] bool picks_rows() const { return picked_fates != 0; }
  [[nodiscard]] bool picks(Fate fate) const { return (picked_fates & bit(fate)) != 0; }
  [[nodiscard]] bool adds(std::size_t input) const { return input < adding_inputs; }
  /// Whether a row of this input can be, or can introduce, a result.
  [[nodiscard]] bool may_answer(std::size_t input) const {
    return picks_rows() ? input >= first_picked_input : adds(input);
  }

  /// A tally, from 0, after so many more rows.
  [[nodiscard]] std::uint64_t tallied(std::uint64_t tally, std::uint64_t input, std::uint64_t rows) const {
    switch (weighing) {
      case Weighing::inputs:
        return tally >> 32 > input ? tally : ((input + 1) << 32) + (tally & UINT32_MAX) + 1;
      case Weighing::leading_inputs: return tally + (tally == input ? 1 : 0);
      case Weighing::sides: return tally | static_cast<std::uint64_t>(input == 0 ? Side::left : Side::right);
      default: return tally + rows;
    }
  }
  [[nodiscard]] std::uint64_t max_tally() const {
    switch (weighing) {
      case Weighing::none: return 0;
      case Weighing::sides: return static_cast<std::uint64_t>(Side::both);
      case Weighing::leading_inputs: return weights.most;
      default: return UINT64_MAX;
    }
  }
  [[nodiscard]] std::uint64_t weight_of(std::uint64_t tally) const {
    return weighing == Weighing::inputs ? tally & UINT32_MAX : tally;
  }

  /// Only the first so many inputs add keys; the others' are looked up.
  std::size_t adding_inputs = SIZE_MAX;
  Weighing weighing = Weighing::none;
  /// The keys with these weights are the answer, unless it is made of rows.
  Times weights{};
  unsigned picked_fates = 0;
  std::size_t first_picked_input = 0;
  /// Each row stands for a number of them.
  bool weighted_rows = false;
};

}  // namespace bitsieve
