#include "engine/cli/options.hpp"

#include <fmt/format.h>

#include <array>

#include "engine/cli/help.hpp"
#include "engine/cli/manuals.hpp"
#include "engine/cli/values.hpp"

namespace bitsieve::cli {
namespace {

using Value = std::string_view;

constexpr std::string_view for_left = "the same for the first input alone";
constexpr std::string_view for_right = "the same for the other inputs";

/// The option as it was typed.
std::string for_side(InputSettings Call::* side, std::string_view name) {
  if (side == &Call::every) return fmt::format("--{}", name);
  return fmt::format("--{}-{}", side == &Call::left ? "left" : "right", name);
}

template <InputSettings Call::* Side>
void add_field(Call& call, Value value) {
  (call.*Side).fields.push_back(parse_field(for_side(Side, "field"), value));
}
template <InputSettings Call::* Side>
void set_header(Call& call, Value /*value*/) {
  (call.*Side).header = true;
}
template <InputSettings Call::* Side>
void set_delimiter(Call& call, Value value) {
  (call.*Side).delimiter = parse_separator(for_side(Side, "delimiter"), value);
}
template <InputSettings Call::* Side>
void set_encoding(Call& call, Value value) {
  (call.*Side).encoding = value;
}

template <InputSettings Call::* Side>
void set_from(Call& call, Value value) {
  (call.*Side).from = parse_set_format(for_side(Side, "from"), value);
}

void set_generated(Call& call, Value value) {
  using Maker = std::pair<std::string_view, std::string (*)()>;
  for (const auto& [name, make] : {Maker{"man", man_page}, Maker{"bash", bash_completion},
                                   Maker{"zsh", zsh_completion}, Maker{"fish", fish_completion}}) {
    if (name == value) call.about = make;
  }
  if (call.about == nullptr) throw BadArgument("--generate must be man, bash, zsh or fish");
}

constexpr std::array options{
    OptionSpec{"Keys", scope::readers, 't', "type", "TYPE",
               "text, int or ipv4 (default: text; beside stored sets, int)",
               [](Call& call, Value value) { call.options.type = parse_key_type(value); }},
    OptionSpec{"Keys", scope::readers, 0, "trim", "", "leave out white space at both ends of text",
               [](Call& call, Value) { call.options.trim = true; }},
    OptionSpec{"Keys", scope::readers, 'i', "ignore-case", "", "match text whatever its case",
               [](Call& call, Value) { call.options.ignore_case = true; }},

    OptionSpec{"Tables", scope::readers, 'f', "field", "N|NAME", "the key's column; repeat it for several",
               add_field<&Call::every>, true},
    OptionSpec{"Tables", scope::readers, 0, "left-field", "N|NAME", for_left, add_field<&Call::left>, true},
    OptionSpec{"Tables", scope::readers, 0, "right-field", "N|NAME", for_right, add_field<&Call::right>,
               true},
    OptionSpec{"Tables", scope::readers, 0, "header", "", "the first row is one (a NAME implies it)",
               set_header<&Call::every>},
    OptionSpec{"Tables", scope::readers, 0, "left-header", "", for_left, set_header<&Call::left>},
    OptionSpec{"Tables", scope::readers, 0, "right-header", "", for_right, set_header<&Call::right>},
    OptionSpec{"Tables", scope::readers, 'd', "delimiter", "C", "C, tab or space (default: one of , ; TAB |)",
               set_delimiter<&Call::every>},
    OptionSpec{"Tables", scope::readers, 0, "left-delimiter", "C", for_left, set_delimiter<&Call::left>},
    OptionSpec{"Tables", scope::readers, 0, "right-delimiter", "C", for_right, set_delimiter<&Call::right>},
    OptionSpec{"Tables", scope::readers, 0, "quotes", "", "a TAB file quotes cells as CSV does",
               [](Call& call, Value) { call.options.quotes = true; }},
    OptionSpec{"Tables", scope::readers, 0, "no-quotes", "", "quotes are plain text",
               [](Call& call, Value) { call.options.quotes = false; }},

    OptionSpec{"Input", scope::readers, 0, "from", "FORMAT",
               "text, roaring, roaring64, u32 or u64 (default: by name)", set_from<&Call::every>},
    OptionSpec{"Input", scope::readers, 0, "left-from", "FORMAT", for_left, set_from<&Call::left>},
    OptionSpec{"Input", scope::readers, 0, "right-from", "FORMAT", for_right, set_from<&Call::right>},
    OptionSpec{"Input", scope::readers, 0, "encoding", "NAME", "such as cp1252; UTF-16 with a BOM needs none",
               set_encoding<&Call::every>},
    OptionSpec{"Input", scope::readers, 0, "left-encoding", "NAME", for_left, set_encoding<&Call::left>},
    OptionSpec{"Input", scope::readers, 0, "right-encoding", "NAME", for_right, set_encoding<&Call::right>},
    OptionSpec{"Input", scope::readers, 0, "comment", "C", "skip lines that begin with C",
               [](Call& call, Value value) { call.options.comment = value; }},
    OptionSpec{
        "Input", scope::readers, 0, "record-end", "C", "C ends a record too, as in 1,2,3; also tab or space",
        [](Call& call, Value value) { call.options.record_end = parse_separator("--record-end", value); }},
    OptionSpec{"Input", scope::readers, 'z', "zero-terminated", "", "NUL alone ends records, in and out",
               [](Call& call, Value) { call.options.nul_ended = true; }},
    OptionSpec{"Input", scope::readers, 0, "raw", "", "only LF ends a line; no BOM, CRLF or blank lines",
               [](Call& call, Value) { call.options.raw = true; }},
    OptionSpec{"Input", scope::readers, 0, "skip-invalid", "",
               "leave out rows that would be errors, and say how many",
               [](Call& call, Value) { call.options.skip_invalid = true; }},

    OptionSpec{"Filter", scope::build | scope::plan, 'p', "rate", "P",
               "false-positive rate, as 0.01 or 1% (the default)",
               [](Call& call, Value value) { call.recipe.size.rate = parse_rate(value); }},
    OptionSpec{
        "Filter", scope::build | scope::plan, 'n', "capacity", "N",
        "the number of distinct keys to make room for",
        [](Call& call, Value value) { call.recipe.size.capacity = parse_amount("--capacity", value); }},
    OptionSpec{"Filter", scope::build | scope::plan | scope::check, 0, "kind", "KIND",
               "blocked (the default), classic, counting or parquet",
               [](Call& call, Value value) { call.recipe.kind = parse_filter_kind(value); }},
    OptionSpec{"Filter", scope::build | scope::plan, 0, "bits", "M", "fix the size",
               [](Call& call, Value value) { call.recipe.size.bits = parse_amount("--bits", value); }},
    OptionSpec{"Filter", scope::build | scope::plan, 0, "hashes", "K",
               "fix the hashes of a classic or counting filter",
               [](Call& call, Value value) { call.recipe.size.hashes = parse_small("--hashes", value); }},
    OptionSpec{"Filter", scope::build, 0, "like", "G", "take the shape of filter G, so that the two merge",
               [](Call& call, Value value) { call.recipe.like = input_named(std::string(value)); }},

    OptionSpec{"Output", scope::check, 0, "absent", "", "print the rows that are surely not in the filter",
               [](Call& call, Value) { call.verdict = Verdict::surely_absent; }},
    OptionSpec{"Output", scope::info | scope::plan, 0, "json", "", "print JSON",
               [](Call& call, Value) { call.json = true; }},
    OptionSpec{"Output", scope::plan, 0, "plot", "FILE", "draw rate against size, as SVG",
               [](Call& call, Value value) { call.plot = value; }},
    OptionSpec{"Output", scope::all & ~scope::change, 'o', "output", "FILE",
               "write to FILE, whole or not at all; it may be an input",
               [](Call& call, Value value) { call.output_name = value; }},
    OptionSpec{"Output", scope::listers, 0, "to", "FORMAT", "the same as --from, for the output",
               [](Call& call, Value value) { call.to = parse_set_format("--to", value); }},
    OptionSpec{"Output", scope::listers, 'c', "count", "", "print only the number of results",
               [](Call& call, Value) { call.options.count_only = true; }},
    OptionSpec{"Output", scope::occurs | scope::count, 0, "per-file", "",
               "count the inputs that hold a key, not its rows",
               [](Call& call, Value) { call.options.per_file = true; }},
    OptionSpec{"Output", scope::count, 0, "top", "K", "the K highest counts, or all, highest first",
               [](Call& call, Value value) {
                 call.options.top = value == "all" ? Options::top_all : parse_positive("--top", value);
               }},
    OptionSpec{"Output", scope::readers | scope::merge, 0, "stats", "FILE",
               "write the job's figures to FILE as JSON",
               [](Call& call, Value value) { call.stats = value; }},
    OptionSpec{"Output", scope::all, 'q', "quiet", "", "no progress or tally on the terminal",
               [](Call& call, Value) { call.quiet = true; }},

    OptionSpec{"Resources", scope::all, 0, "memory", "SIZE",
               "cap on memory, such as 512M or 1.5G (default: half)",
               [](Call& call, Value value) { call.options.memory = parse_size(value); }},
    OptionSpec{"Resources", scope::all, 0, "temp-dir", "DIR",
               "for what does not fit (default: $TMPDIR or /var/tmp)",
               [](Call& call, Value value) { call.options.temp_dir = value; }},
    OptionSpec{"Resources", scope::all, 'j', "threads", "N", "use at most N threads (default: every core)",
               [](Call& call, Value value) { call.options.threads = parse_small("--threads", value); }},
    OptionSpec{"Resources", scope::all, 0, "isa", "ISA",
               "scalar, avx2, avx512 or neon (default: the fastest)",
               [](Call& call, Value value) { call.isa = value; }},

    OptionSpec{"About", scope::all, 'h', "help", "", "show this help, or a command's",
               [](Call& call, Value) { call.help = true; }},
    OptionSpec{"About", scope::all, 'V', "version", "", "show the version and the instruction set",
               [](Call& call, Value) { call.about = version_text; }},
    OptionSpec{"About", scope::all, 0, "generate", "WHAT",
               "print the man page or completions: man, bash, zsh, fish", set_generated},

    // Last, as it is not listed.
    OptionSpec{"", scope::all, 0, "task", "JSON", "one step of a job; only for bitsieve-spark",
               [](Call& call, Value value) { call.task = value; }},
};

}  // namespace

std::span<const OptionSpec> option_specs() { return options; }
std::span<const OptionSpec> listed_options() { return option_specs().first(options.size() - 1); }

}  // namespace bitsieve::cli
