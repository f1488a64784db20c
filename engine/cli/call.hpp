// A command line, once understood.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bitsieve/bitsieve.hpp"

namespace bitsieve::cli {

struct CommandSpec;

/// What --header and --encoding say about some of the inputs.
struct InputSettings {
  bool header = false;
  std::string encoding;
};

struct Call {
  /// Null if none was named.
  const CommandSpec* command = nullptr;
  Times times;
  std::vector<std::string> files;
  InputSettings left;
  InputSettings right;
  std::optional<std::string> output;
  std::optional<std::string> stats;
  std::optional<std::string> isa;
  Options options;
  bool quiet = false;
  bool help = false;
  bool version = false;

  [[nodiscard]] std::vector<Input> inputs() const;
};

/// Throws BadArgument. `call` keeps what was understood until then.
void parse_call(std::span<char*> arguments, Call& call);

}  // namespace bitsieve::cli
