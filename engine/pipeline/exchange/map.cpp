// From inputs to blocks.
#include <fmt/format.h>

#include "engine/formats/input_kinds.hpp"
#include "engine/pipeline/exchange/terms.hpp"
#include "engine/pipeline/filter/filter_loading.hpp"

namespace bitsieve::exchange {
namespace {

InputSurvey look_at(const Input& input) {
  const std::optional<struct stat> status =
      std::holds_alternative<Input::Path>(input.source) ? inspect(input) : std::nullopt;
  if (!status || !S_ISREG(status->st_mode))
    throw BadArgument(printable(input.name) + " is not a file that the executors could read too");
  return {.bytes = static_cast<std::uint64_t>(status->st_size),
          .stamp = fmt::format("{} {} {}", status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec)};
}

void require_unchanged(const Input& input, const Share& share) {
  if (look_at(input).stamp == share.stamp) return;
  throw BadInput(
      printable(input.name) +
      ": this is not the file that the job began with; run again once nothing is writing it, with a "
      "path that is the same file on every machine");
}

}  // namespace

Survey survey(const Whole& whole) {
  const Terms terms(whole);
  std::vector<InputSurvey> surveys;
  surveys.reserve(whole.inputs.size());
  for (const Input& input : whole.inputs) surveys.push_back(look_at(input));
  auto next = surveys.begin();
  terms.open_inputs([&](const Input&, const OpenedInput& opened) { next++->divisible = opened.divisible; });
  return {.inputs = surveys, .needs_merge = terms.needs_merge(), .filter_bytes = terms.filter_bytes()};
}

Stats map(const Whole& whole, const Share& share, std::uint32_t partitions, const Output& blocks) {
  if (share.input >= whole.inputs.size() || share.number >= max_shares || partitions - 1 >= max_partitions)
    throw BadArgument(
        fmt::format("a job has at most {} shares and {} partitions", max_shares, max_partitions));
  const Terms terms(whole);
  const std::vector inputs{whole.inputs[share.input]};
  const InputShare rows{.begin = share.begin,
                        .end = share.end,
                        .of_several = whole.inputs.size() > 1,
                        .fields = most_fields(whole.inputs)};
  require_unchanged(inputs.front(), share);

  Options options = terms.options();
  options.top.reset();
  options.per_file = options.count_only = false;
  const Budget budget = budget_for(options, inputs, blocks, terms.plan(), BlockWriter::buffer_bytes);
  BlockWriter writer(blocks, partitions, terms.form(), share.input, share.number * (UINT64_MAX / max_shares));
  Stats stats;
  if (const FilterDesign* const design = terms.filter_design()) {
    JobFrame frame(inputs, blocks, options, budget, rows);
    stats = frame.run([&](Stats&) {
      KeySpool hashes(frame.workspace());
      design->hold_to_model(frame);
      spool_hashes(frame, design->hashing, nullptr, hashes);
      hashes.for_each_batch([&](std::span<const std::uint64_t> batch) {
        for (const std::uint64_t hash : batch) writer.add_number(hash, false, 1);
      });
    });
  } else {
    const Output to_writer = Output::callback([&](std::span<const Result> results) {
      for (const Result& result : results) {
        if (terms.type() == KeyType::text) {
          writer.add_text(result.text, result.count);
        } else {
          writer.add_number(result.value, result.negative, result.count);
        }
      }
    });
    const Command tally = terms.form().weighted ? Command::count : Command::unite;
    stats = run_checked_job({tally, inputs, to_writer, options, {}, rows}, terms.type(), budget);
  }
  require_unchanged(inputs.front(), share);
  writer.finish();
  return stats;
}

}  // namespace bitsieve::exchange
