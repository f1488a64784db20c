#include "engine/pipeline/tally/stored_collector.hpp"

#include <ranges>

#include "engine/formats/input_kinds.hpp"
#include "engine/formats/stored_decoder.hpp"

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

  void add_values(std::span<const std::uint64_t> values) override { collector_.add_natural(values); }

 private:
  Collector& collector_;
};

}  // namespace

StoredCollector::StoredCollector(Workspace& workspace, const Rule& rule, KeyType type, Collector& collector,
                                 Aggregator& aggregator)
    : workspace_(workspace),
      rule_(rule),
      type_(type),
      collector_(collector),
      aggregator_(aggregator),
      slots_(workspace.budget.block_slots()),
      writers_(workspace.budget.threads, [&workspace] { return ChunkWriter(workspace.pool); }),
      running_(workspace.budget.running_set_bytes) {}

std::size_t StoredCollector::followers(const std::vector<Input>& inputs, std::size_t index) const {
  constexpr std::size_t most_counted = 7;
  if (!is_roaring(inputs[index].format) || rule_.need_of_input() != Need::membership) return 0;
  std::size_t next = index + 1;
  while (next < inputs.size() && next - index <= most_counted && is_roaring(inputs[next].format) &&
         (rule_.across == Across::all || !rule_.opens_group(next)))
    ++next;
  return next - index - 1;
}

InputStats StoredCollector::read(const std::vector<Input>& inputs, std::size_t index) {
  using Step = RunningSet::Step;
  const std::size_t more = followers(inputs, index);
  if (more == 0 && !is_running_) return read_pieces(inputs[index]);

  const bool intersects = rule_.across == Across::all;
  const Step in_intersection = is_running_ ? Step::narrow : Step::copy;
  running_.begin_input(intersects ? in_intersection : Step::unite, more + 1);
  is_running_ = true;
  InputStats stats = read_pieces(inputs[index]);
  running_.end_input();
  if (more == 0 || (intersects && !running_.is_whole())) hand_over_running_set();
  return stats;
}

void StoredCollector::add_chunks(const std::function<void(ValueSink&)>& fill) {
  ChunkWriter& writer = writers_.local();
  ChunkMaker maker(writer);
  fill(maker);
  if (std::vector<Chunk> chunks = writer.take_chunks(); !chunks.empty())
    aggregator_.add(false, std::move(chunks), maker.sampled);
}

void StoredCollector::decode(const Input& input, const StoredPiece& piece) {
  const auto decode_to = [&](ValueSink& sink) {
    decode_piece(piece, input, input.format, largest_key(type_), sink);
  };
  if (!is_roaring(input.format)) {
    BatchFiller filler(collector_);
    decode_to(filler);
    return;
  }
  add_chunks([&](ValueSink& chunks) {
    RunningSet::Intake intake(running_, chunks);
    decode_to(is_running_ ? intake : chunks);
  });
}

void StoredCollector::run_to_end(const std::function<bool(Slot&)>& start, std::vector<Stage> stages) {
  stages.append_range(collector_.later_stages() | std::views::as_rvalue);
  const auto finish_pages = [this] {
    for (ChunkWriter* writer : writers_.all()) writer->finish();
  };
  run_pipeline(slots_.size(), [&](std::size_t slot) { return start(slots_[slot]); }, stages,
               {.wanted = [this] { return collector_.wants_pause(); },
                .work =
                    [&] {
                      finish_pages();
                      collector_.while_paused();
                    }});
  finish_pages();
}

InputStats StoredCollector::read_pieces(const Input& input) {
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
  const auto start = [&](Slot& slot) {
    if (ended) return false;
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
  run_to_end(start, {Stage::parallel(work), Stage::in_order(account)});
  return stats;
}

void StoredCollector::hand_over_running_set() {
  std::size_t next = 0;
  const auto start = [&](Slot& slot) {
    const std::size_t begin = std::exchange(next, running_.end_of_piece(next, workspace_.budget.block_bytes));
    slot.replayed = {begin, next};
    return begin < next;
  };
  const auto replay = [&](std::size_t slot) {
    add_chunks([&](ValueSink& chunks) {
      ContainerFeed feed(chunks);
      running_.replay(slots_[slot].replayed.first, slots_[slot].replayed.second, feed);
    });
  };
  run_to_end(start, {Stage::parallel(replay)});
  running_.clear();
  is_running_ = false;
}

}  // namespace bitsieve
