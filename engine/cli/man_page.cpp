#include <fmt/format.h>

#include "engine/cli/help.hpp"
#include "engine/cli/manuals.hpp"
#include "engine/cli/options.hpp"

namespace bitsieve::cli {
namespace {

/// Text that roff prints as it stands.
std::string plain(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '.' && (escaped.empty() || escaped.back() == '\n')) escaped += "\\&";
    if (byte == '\\') {
      escaped += "\\e";
    } else if (byte == '-') {
      escaped += "\\-";
    } else if (byte == '\'') {
      escaped += "\\(aq";
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

std::string describe(const CommandSpec& command) {
  return fmt::format(".TP\n\\fB{}\\fR {}\nIt {}.\n{}.IP\n.EX\n{}.EE\n", command.name, plain(command.operands),
                     plain(command.summary), plain(command.details), plain(command.examples));
}

std::string describe(const OptionSpec& option) {
  std::string takers;
  for (const CommandSpec* command : all_commands()) {
    if ((option.scope & command->scope) != 0)
      takers += fmt::format("{}{}", takers.empty() ? "" : ", ", command->name);
  }
  const bool is_general = (option.scope & scope::readers) == scope::readers;
  return fmt::format(".TP\n{}\\fB\\-\\-{}\\fR \\fI{}\\fR\n{}{}\n",
                     option.letter != 0 ? fmt::format(R"(\fB\-{}\fR, )", option.letter) : "",
                     plain(option.name), option.value, plain(option.help),
                     is_general ? "" : fmt::format(" ({})", takers));
}

}  // namespace

std::string man_page() {
  std::string page = fmt::format(
      ".TH BITSIEVE 1 \"\" \"bitsieve {}\" \"User Commands\"\n.SH NAME\nbitsieve \\- exact answers about "
      "huge sets of keys, and Bloom filters\n"
      ".SH SYNOPSIS\n\\fBbitsieve\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR] [\\fIFILE\\fR...]\n.SH "
      "DESCRIPTION\n{}",
      version(), plain(about_inputs));
  for (const CommandGroup& group : command_groups()) {
    page += fmt::format(".SH {}\n{}", group.title, plain(group.about));
    for (const CommandSpec& command : group.commands) page += describe(command);
  }
  page += ".SH OPTIONS\n";
  std::string_view section;
  for (const OptionSpec& option : listed_options()) {
    if (option.section != section) page += fmt::format(".SS {}\n", section = option.section);
    page += describe(option);
  }
  return page +
         ".SH EXIT STATUS\n0 for success, an empty result included; 1 for a job that failed; 2 for a wrong "
         "call.\n"
         ".SH ENVIRONMENT\n.TP\n.B BITSIEVE_ISA\nthe default for \\fB\\-\\-isa\\fR\n.TP\n.B TMPDIR\nthe "
         "default for \\fB\\-\\-temp\\-dir\\fR\n"
         ".SH SEE ALSO\nThe full manual is installed in \\fIshare/doc/bitsieve\\fR.\n";
}

}  // namespace bitsieve::cli
