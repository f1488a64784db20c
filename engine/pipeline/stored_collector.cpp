#include "engine/pipeline/stored_collector.hpp"

#include "engine/formats/stored_output.hpp"
#include "engine/formats/stored_text.hpp"

namespace bitsieve {
namespace {

class ChunkMaker final : public ValueSink {
 public:
  explicit ChunkMaker(ChunkWriter& writer) : writer_(writer) {}

  void add_words(std::uint64_t first, std::span<const std::uint64_t> words) override {
    writer_.add_planes(first, words, nullptr);
  }
  void add_values(std::span<const std::uint64_t> values) override {
    writer_.add_sorted(values, nullptr);
    KeySample::append_candidates(values, KeySample::first_threshold, sampled);
  }

  std::vector<std::uint64_t> sampled;

 private:
  ChunkWriter& writer_;
};

class BatchFiller final : public ValueSink {
 public:
  explicit BatchFiller(Collector& collector) : collector_(collector) {}

  void add_words(std::uint64_t first, std::span<const std::uint64_t> words) override {
    for_each_value(first, words, [this](std::span<const std::uint64_t> values) { add_values(values); });
  }
  void add_values(std::span<const std::uint64_t> values) override { collector_.add_natural(values); }

 private:
  Collector& collector_;
};

}  // namespace

StoredCollector::StoredCollector(Workspace& workspace, KeyType type, Collector& collector,
                                 Aggregator& aggregator)
    : workspace_(workspace),
      type_(type),
      collector_(collector),
      aggregator_(aggregator),
      slots_(workspace.budget.block_slots()),
      workers_(workspace.budget.threads,
               [&workspace] { return Worker{.decoder = {}, .writer = ChunkWriter(workspace.pool)}; }) {}

void StoredCollector::decode(const Input& input, const StoredPiece& piece) {
  auto& [decoder, writer] = workers_.local();
  if (is_roaring(input.format)) {
    ChunkMaker maker(writer);
    decoder.decode(piece, input, input.format, largest_key(type_), maker);
    aggregator_.add(false, writer.take_chunks(), maker.sampled);
  } else {
    BatchFiller filler(collector_);
    decoder.decode(piece, input, input.format, largest_key(type_), filler);
  }
}

InputStats StoredCollector::read(const Input& input) {
  InputStats stats{.name = input.name};

  StoredReader reader(input, input.format, workspace_.budget.block_bytes, watch_for(workspace_, input));
  bool ended = false;
  // A fault waits for its turn, so that of several the first is reported.
  const auto guarded = [&](Slot& slot, const std::function<void()>& body) {
    try {
      if (!slot.fault) naming_damage(input, input.format, body);
    } catch (const Error&) {
      slot.fault = std::current_exception();
    }
  };
  const auto start = [&](std::size_t index) {
    if (ended || collector_.wants_pause()) return false;
    Slot& slot = slots_[index];
    guarded(slot, [&] { ended = !reader.next(slot.piece); });
    ended = ended || slot.fault;
    slot.bytes_consumed = reader.bytes_consumed();
    return true;
  };
  const auto work = [&](std::size_t index) {
    Slot& slot = slots_[index];
    guarded(slot, [&] {
      reader.complete(slot.piece);
      decode(input, slot.piece);
    });
  };
  const auto account = [&](std::size_t index) {
    const Slot& slot = slots_[index];
    if (slot.fault) std::rethrow_exception(slot.fault);
    stats.rows += slot.piece.values;
    workspace_.monitor.advance(slot.piece.values,
                               slot.bytes_consumed - std::exchange(stats.bytes, slot.bytes_consumed));
  };
  std::vector stages{Stage::parallel(work), Stage::in_order(account)};
  std::ranges::move(collector_.later_stages(), std::back_inserter(stages));
  while (!ended) {
    if (collector_.wants_pause()) collector_.while_paused();
    run_pipeline(slots_.size(), start, stages);
    for (Worker* worker : workers_.all()) worker->writer.finish();
  }
  return stats;
}

}  // namespace bitsieve
