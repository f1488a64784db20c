// From one partition's blocks to its part.
#include "engine/pipeline/exchange/ranked_parts.hpp"
#include "engine/pipeline/exchange/terms.hpp"
#include "engine/pipeline/filter/filter_loading.hpp"
#include "engine/pipeline/sift/sifter.hpp"
#include "engine/pipeline/tally/aggregator.hpp"
#include "engine/structures/filter_internals.hpp"

namespace bitsieve::exchange {
namespace {

/// A block of numbers is already a tally, and becomes sorted chunks.
void store_numbers(Workspace& workspace, const Job& job, BlockReader& blocks, Aggregator& aggregator) {
  const Rule rule = rule_for(job);
  ChunkWriter writer(workspace.pool);
  Bytes bytes;
  std::vector<std::uint64_t> keys;
  std::vector<std::uint64_t> rows;
  std::vector<std::uint64_t> sampled;
  for (std::size_t input = 0; input < job.inputs.size(); ++input) {
    if (rule.opens_group(input)) aggregator.open_group();
    while (!blocks.done() && blocks.input() == input) {
      const bool negative = blocks.negative();
      for (std::vector<std::uint64_t>* list : {&keys, &rows, &sampled}) list->clear();
      blocks.read(bytes, false, [&](const BlockReader::Record& record) {
        keys.push_back(record.value);
        rows.push_back(record.rows);
      });
      writer.add_sorted(keys, rows.data());
      KeySample::append_candidates(keys, KeySample::first_threshold, sampled);
      aggregator.add(negative, writer.take_chunks(), sampled);
      workspace.monitor.advance(keys.size(), bytes.size());
      if (!aggregator.wants_fold()) continue;
      writer.finish();
      aggregator.fold();
    }
  }
}

void sift_text(JobFrame& frame, const Job& job, RecordForm form, BlockReader& blocks, Stats& stats) {
  Workspace& workspace = frame.workspace();
  const Rule rule = rule_for(job);
  TextDelivery delivery(workspace, frame.dialect(), job.options, job.output, answer_of(job), rule.label);
  Tape places(workspace, Tape::Medium::disk);
  PlacingSink placing(places, delivery, workspace.budget.usual_block_text());
  SiftJob shared{.workspace = workspace, .rule = SiftRule::for_keys(rule, job.inputs.size())};
  shared.rule.weighted_rows = form.weighted;
  Sifter sifter(shared, form.placed ? static_cast<FindingSink&>(placing) : delivery, nullptr, fresh_seed());

  const auto fill = [&](SiftBatch& batch) {
    batch.input = blocks.input();
    blocks.read(batch.own_keys, true, [&](const BlockReader::Record& record) {
      const auto begin = static_cast<std::uint32_t>(record.text.data() - batch.own_keys.data());
      batch.key_begins.push_back(begin);
      batch.key_ends.push_back(begin + static_cast<std::uint32_t>(record.text.size()));
      if (form.weighted) batch.weights.push_back(record.rows);
      if (form.placed) places.append_exactly(bytes_of(record.value));
    });
  };
  sifter.sift_own_keys([&] { return blocks.done(); }, fill);
  places.close();
  sifter.finish();
  delivery.finish(stats);
}

/// The part is the bare words of a filter of these keys, which no other part has.
void fill_filter(JobFrame& frame, const Terms& terms, BlockReader& blocks, Writer& part) {
  Workspace& workspace = frame.workspace();
  const Rule distinct;
  Aggregator aggregator(workspace, distinct);
  store_numbers(workspace, terms.job(), blocks, aggregator);
  aggregator.finish_reading();
  KeySpool hashes(workspace);
  aggregator.drain(false, hashes);
  hashes.close();
  Filter filter = terms.make_filter();
  insert_spooled(hashes, filter);
  const std::span<const std::uint64_t> words = FilterInternals::words(filter);
  part.write(contents_of(words));
  workspace.monitor.progress().results = hashes.count();
}

}  // namespace

Stats reduce(const Whole& whole, const Input& blocks) {
  const Terms terms(whole);
  Writer part(terms.needs_merge() ? whole.output : Output::none());
  const Output ranked =
      Output::callback([&](std::span<const Result> results) { write_ranked(results, terms.type(), part); });
  const Job job{terms.job().command, whole.inputs, terms.ranks() ? ranked : whole.output, terms.options(),
                whole.times};
  const std::vector inputs{blocks};
  // A ranked key is copied once more, to put its place before it.
  const std::uint64_t beside = terms.form().placed ? max_row_bytes : terms.filter_bytes();
  JobFrame frame(inputs, whole.output, job.options,
                 budget_for(job.options, inputs, whole.output, terms.plan(), beside));
  return frame.run([&](Stats& stats) {
    BlockReader reader(blocks, terms.form(), whole.inputs.size(),
                       watch_for(frame.workspace(), blocks).waiting);
    if (terms.filter_design() != nullptr) {
      fill_filter(frame, terms, reader, part);
    } else if (terms.plan() == Plan::sift) {
      sift_text(frame, job, terms.form(), reader, stats);
    } else {
      deliver_numbers(frame, job, terms.type(), stats, [&](Aggregator& aggregator) {
        store_numbers(frame.workspace(), job, reader, aggregator);
      });
    }
    part.commit();
  });
}

}  // namespace bitsieve::exchange
