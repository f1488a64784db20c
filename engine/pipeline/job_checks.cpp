#include "engine/pipeline/job_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bitsieve/error.hpp"
#include "engine/formats/input_kinds.hpp"
#include "engine/formats/opening.hpp"

namespace bitsieve {
namespace {

void require(bool condition, const char* message) {
  if (!condition) throw BadArgument(message);
}

void check_stored(const std::vector<Input>& inputs, const Options& options, KeyType type) {
  for (const Input& input : inputs) {
    if (!is_stored(input)) continue;
    require(type != KeyType::text, "a stored set holds numbers, which are not text keys");
    if (input.header || !input.encoding.empty() || !input.fields.empty() || input.delimiter) {
      throw BadArgument(fmt::format("{} is a stored set, which has no field, header, delimiter or encoding",
                                    printable(input.name)));
    }
    require(options.comment.find_first_of("0123456789") != 0,
            "beside a stored set, --comment cannot begin with a digit");
  }
  const bool has_line_option =
      options.raw || options.skip_invalid || options.record_end || !options.comment.empty();
  require(!has_line_option || inputs.empty() || !std::ranges::all_of(inputs, is_stored),
          "--raw, --comment, --record-end and --skip-invalid apply only to text, and every input is a stored "
          "set");
}

void check_stored_output(const Job& job, KeyType type) {
  if (job.output.format == SetFormat::text) return;
  if (job.command >= Command::count || job.options.count_only) require_no_stored_output(job.output);
  require(type != KeyType::text, "a stored set holds numbers, which are not text keys");
  require(!std::holds_alternative<Output::Callback>(job.output.target),
          "a callback takes results, not a stored set");
  require(!job.options.nul_ended || !std::ranges::all_of(job.inputs, is_stored), "-z applies only to text");
}

void check_table(const Input& input, const Options& options, KeyType type) {
  for (const Field& field : input.fields) {
    const auto* const name = std::get_if<std::string>(&field.column);
    require(name != nullptr || std::get<std::uint64_t>(field.column) > 0, "--field counts columns from 1");
    require(name == nullptr || !plain_name(*name).empty(), "--field needs a column's name or number");
  }
  require(input.fields.size() <= 1 || type == KeyType::text, "several fields make a text key; leave out -t");
  require(input.fields.empty() || !options.raw,
          "--raw makes the whole line the key; it cannot go with --field");
  require(input.fields.empty() || !options.record_end,
          "--record-end cannot go with --field; to name what separates cells, use -d");
  if (!input.delimiter) return;
  if (!is_table(input, options))
    throw BadArgument(
        fmt::format("a delimiter is named for {}, but no field; pick its key's column with --field",
                    printable(input.name)));
  require(
      !std::string_view("\"\r\n").contains(*input.delimiter) && (*input.delimiter != 0 || !options.nul_ended),
      "the delimiter cannot be a quote or a line end");
}

}  // namespace

void require_no_stored_output(const Output& output) {
  if (output.format == SetFormat::text) return;
  throw BadArgument(
      fmt::format("{}: {} holds a set of keys and nothing else, so it is only for intersect, union, diff and "
                  "occurs, without -c",
                  printable(output.name), name_of(output.format)));
}

KeyType check_call(const Job& job) {
  const Options& options = job.options;
  require(job.command != Command::intersect || job.inputs.size() >= 2, "intersect needs at least two inputs");
  require(job.command != Command::diff || job.inputs.size() >= 2, "diff needs at least two inputs");
  require(job.times.least >= 1, "occurrences count from 1; for the keys that an input lacks, use diff");
  require(job.times.least <= job.times.most, "the range of occurrences must give its lower end first");
  require(!options.per_file || job.command == Command::occurs || job.command == Command::count,
          "--per-file applies only to occurs and count");
  require(!options.top || job.command == Command::count, "--top applies only to count");
  require(options.top != 0, "--top must be at least 1");
  require((job.command != Command::keep && job.command != Command::drop) || job.inputs.size() >= 2,
          "keep and drop need at least one list");
  const KeyType type = key_type_for(options, job.inputs, job.output);
  check_stored_output(job, type);
  check_reading(job.inputs, options, type);
  return type;
}

void check_reading(const std::vector<Input>& inputs, const Options& options, KeyType type) {
  require(type < KeyType::floating, "keys in files are text, int or ipv4");
  require(type != KeyType::ipv4 || options.record_end != '.', "--record-end cannot be the dot of an address");
  require(type == KeyType::text || !(options.trim || options.ignore_case),
          "--trim and --ignore-case apply only to text keys");
  check_stored(inputs, options, type);
  const std::size_t fields = most_fields(inputs);
  bool takes_quotes = false;
  for (const Input& input : inputs) {
    check_table(input, options, type);
    require(input.fields.empty() || input.fields.size() == fields,
            "the inputs have different numbers of fields, so no key of one could be a key of the other");
    takes_quotes =
        takes_quotes || (is_table(input, options) && (input.delimiter != ' ' || options.quotes == false));
  }
  require(!options.quotes || takes_quotes,
          "--quotes and --no-quotes apply only to an input with a field or a name that ends in .csv, and -d "
          "space has no quoting");
}

}  // namespace bitsieve
