// A command line, once understood.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bitsieve/bitsieve.hpp"
#include "engine/cli/names.hpp"

namespace bitsieve::cli {

struct CommandSpec;

/// What the options say about some of the inputs.
struct InputSettings {
  bool header = false;
  std::string encoding;
  std::vector<Field> fields;
  std::optional<char> delimiter;
  std::optional<SetFormat> from;
};

struct Call {
  /// Null if none was named.
  const CommandSpec* command = nullptr;
  /// Whether the word `bloom` has been read.
  bool bloom = false;
  Times times;
  std::string filter;
  std::vector<std::string> files;
  /// For every input, except where `left` speaks for the first or `right` for the others.
  InputSettings every;
  InputSettings left;
  InputSettings right;

  std::optional<SetFormat> to;
  std::optional<std::string> output_name;
  std::optional<std::string> plot;
  std::optional<std::string> stats;
  std::optional<std::string> isa;
  std::optional<std::string> task;
  Options options;
  FilterRecipe recipe;
  Verdict verdict = Verdict::maybe_present;
  bool json = false;
  bool quiet = false;
  bool help = false;
  /// What --version or --generate prints.
  std::string (*about)() = nullptr;

  [[nodiscard]] std::vector<Input> inputs() const;
  [[nodiscard]] Output output() const;
};

/// Throws BadArgument. `call` keeps what was understood until then.
void parse_call(std::span<char*> arguments, Call& call);

}  // namespace bitsieve::cli
