#include "engine/cli/options.hpp"

#include <algorithm>
#include <array>

#include "engine/cli/values.hpp"

namespace bitsieve::cli {
namespace {

using Value = std::string_view;

constexpr std::array options{
    OptionSpec{"Input", 't', "type", "TYPE", "int (-2^63 to 2^64-1) or ipv4; required",
               [](Call& call, Value value) { call.options.type = parse_key_type(value); }},
    OptionSpec{"Input", 0, "header", "", "skip each first row (one with no digit is skipped anyway)",
               [](Call& call, Value) { call.left.header = call.right.header = true; }},
    OptionSpec{"Input", 0, "left-header", "", "the same for the first input alone",
               [](Call& call, Value) { call.left.header = true; }},
    OptionSpec{"Input", 0, "right-header", "", "the same for the other inputs",
               [](Call& call, Value) { call.right.header = true; }},
    OptionSpec{"Input", 0, "encoding", "NAME", "convert from this encoding (UTF-16 with a BOM needs none)",
               [](Call& call, Value value) { call.left.encoding = call.right.encoding = value; }},
    OptionSpec{"Input", 0, "left-encoding", "NAME", "the same for the first input alone",
               [](Call& call, Value value) { call.left.encoding = value; }},
    OptionSpec{"Input", 0, "right-encoding", "NAME", "the same for the other inputs",
               [](Call& call, Value value) { call.right.encoding = value; }},
    OptionSpec{"Input", 0, "comment", "C", "skip lines that begin with C",
               [](Call& call, Value value) { call.options.comment = value; }},
    OptionSpec{"Input", 0, "record-end", "C", "C ends a record too, as in 1,2,3; also tab or space",
               [](Call& call, Value value) { call.options.record_end = parse_separator(value); }},
    OptionSpec{"Input", 'z', "zero-terminated", "", "NUL alone ends records, in and out",
               [](Call& call, Value) { call.options.nul_ended = true; }},
    OptionSpec{"Input", 0, "raw", "", "only LF ends a line; no BOM, CRLF or blank lines",
               [](Call& call, Value) { call.options.raw = true; }},
    OptionSpec{"Input", 0, "skip-invalid", "", "leave out rows that would be errors, and say how many",
               [](Call& call, Value) { call.options.skip_invalid = true; }},

    OptionSpec{"Output", 'o', "output", "FILE", "write to FILE, whole or not at all; it may be an input",
               [](Call& call, Value value) { call.output = value; }},
    OptionSpec{"Output", 'c', "count", "", "print only the number of results",
               [](Call& call, Value) { call.options.count_only = true; }},
    OptionSpec{"Output", 0, "per-file", "", "count the inputs that hold a key, not its rows",
               [](Call& call, Value) { call.options.per_file = true; }, "occurs, count"},
    OptionSpec{"Output", 0, "top", "K", "the K highest counts, or all, highest first",
               [](Call& call, Value value) {
                 call.options.top = value == "all" ? Options::top_all : parse_positive("--top", value);
               },
               "count"},
    OptionSpec{"Output", 0, "stats", "FILE", "write the job's figures to FILE as JSON",
               [](Call& call, Value value) { call.stats = value; }},
    OptionSpec{"Output", 'q', "quiet", "", "no progress or tally on the terminal",
               [](Call& call, Value) { call.quiet = true; }},

    OptionSpec{"Resources", 0, "memory", "SIZE", "cap on memory, such as 512M or 1.5G (default: half)",
               [](Call& call, Value value) { call.options.memory = parse_size(value); }},
    OptionSpec{"Resources", 0, "temp-dir", "DIR", "for what does not fit (default: $TMPDIR or /var/tmp)",
               [](Call& call, Value value) { call.options.temp_dir = value; }},
    OptionSpec{"Resources", 'j', "threads", "N", "use at most N threads (default: every core)",
               [](Call& call, Value value) {
                 call.options.threads = static_cast<unsigned>(
                     std::min<std::uint64_t>(parse_positive("--threads", value), UINT32_MAX));
               }},
    OptionSpec{"Resources", 0, "isa", "NAME", "scalar, avx2, avx512 or neon (default: the fastest)",
               [](Call& call, Value value) { call.isa = value; }},

    OptionSpec{"About", 'h', "help", "", "show this help, or a command's",
               [](Call& call, Value) { call.help = true; }},
    OptionSpec{"About", 'V', "version", "", "show the version and the instruction set",
               [](Call& call, Value) { call.version = true; }},
};

}  // namespace

std::span<const OptionSpec> option_specs() { return options; }

}  // namespace bitsieve::cli
