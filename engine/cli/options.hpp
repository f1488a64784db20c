// The table of options, which drives both parsing and help.
#pragma once

#include <span>
#include <string_view>

#include "engine/cli/commands.hpp"

namespace bitsieve::cli {

struct OptionSpec {
  std::string_view section;
  /// The commands that take it.
  unsigned scope;
  /// 0 if it has no short form.
  char letter;
  const char* name;
  /// What help calls its value; empty if it takes none.
  std::string_view value;
  std::string_view help;
  void (*apply)(Call& call, std::string_view value);
  /// It may be given several times.
  bool repeats = false;

  [[nodiscard]] bool takes_value() const { return !value.empty(); }
};

std::span<const OptionSpec> option_specs();
/// Those that are for people.
std::span<const OptionSpec> listed_options();

}  // namespace bitsieve::cli
