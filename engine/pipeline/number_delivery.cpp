#include "engine/pipeline/number_delivery.hpp"

#include <algorithm>

namespace bitsieve {
namespace {

constexpr std::size_t batch_text_bytes = Selection::max_batch * NumberPrinter::max_line_bytes;
constexpr std::size_t text_margin = 64;  // The printer writes a byte before its place.

}  // namespace

void NumberDelivery::Text::reset(std::size_t capacity) {
  buffer_.room_for(text_margin + capacity + kernels::slack);
  capacity_ = capacity;
  size_ = 0;
}

bool NumberDelivery::Text::has_room_for(std::uint64_t lines) const {
  return size_ + (lines * NumberPrinter::max_line_bytes) <= capacity_;
}

void NumberDelivery::Text::print(const NumberPrinter& printer, const ResultBatch& batch) {
  char* const start = buffer_.data() + text_margin;
  size_ = static_cast<std::size_t>(printer.print(batch, start + size_) - start);
}

void NumberDelivery::Text::write_to(Outlet& outlet) {
  if (size_ > 0) outlet.write({buffer_.data() + text_margin, std::exchange(size_, 0)});
}

NumberDelivery::NumberDelivery(Workspace& workspace, const Rule& rule, KeyType type, const Options& options,
                               const Output& output)
    : workspace_(workspace),
      rule_(rule),
      printer_(type, rule.label, options.nul_ended ? '\0' : '\n'),
      outlet_(workspace, options, output),
      slots_(workspace.budget.leaf_slots()) {
  if (outlet_.lists_results() && options.top) ranking_.emplace(workspace, *options.top);
  ordered_text_.reset(2 * batch_text_bytes);
}

ResultBatch NumberDelivery::next_batch(Selection& selection) const {
  ResultBatch batch = selection.next();
  batch.negative = negative_;
  return batch;
}

void NumberDelivery::prepare(std::size_t slot, const Tally& tally) {
  auto& [selection, text, one_sided] = slots_[slot];
  if (rule_.label == Label::side) {
    one_sided = {count_weight(tally, static_cast<std::uint64_t>(Side::left)),
                 count_weight(tally, static_cast<std::uint64_t>(Side::right))};
  }
  selection.select(tally, rule_.weights, rule_.label != Label::none);
  if (!outlet_.prints() || ranking_) return;

  // What does not fit is printed in order, at commit.
  text.reset(std::min<std::uint64_t>(workspace_.budget.text_bytes,
                                     selection.count() * NumberPrinter::max_line_bytes));
  while (!selection.done() && text.has_room_for(std::min(selection.remaining(), Selection::max_batch))) {
    text.print(printer_, next_batch(selection));
  }
}

void NumberDelivery::commit(std::size_t slot) {
  Selection& selection = slots_[slot].selection;
  const std::array<std::uint64_t, 2>& one_sided = slots_[slot].one_sided;
  outlet_.count(selection.count());
  one_sided_ = {one_sided_[0] + one_sided[0], one_sided_[1] + one_sided[1]};
  if (!outlet_.lists_results()) return;

  slots_[slot].text.write_to(outlet_);
  while (!selection.done()) {
    const ResultBatch batch = next_batch(selection);
    if (!ranking_) emit(batch);
    for (std::size_t i = 0; ranking_ && i < batch.keys.size(); ++i) {
      if (ranking_->wants(batch.labels[i]))
        ranking_->add({.count = batch.labels[i], .negative = negative_ ? 1U : 0U}, batch.keys.subspan(i, 1));
    }
  }
  ordered_text_.write_to(outlet_);
}

void NumberDelivery::emit(const ResultBatch& batch) {
  if (!outlet_.prints()) {
    call_back(batch);
    return;
  }
  if (!ordered_text_.has_room_for(batch.keys.size())) ordered_text_.write_to(outlet_);
  ordered_text_.print(printer_, batch);
}

void NumberDelivery::call_back(const ResultBatch& batch) {
  results_.resize(batch.keys.size());
  for (std::size_t i = 0; i < batch.keys.size(); ++i) {
    results_[i] = {.value = batch.keys[i],
                   .negative = batch.negative,
                   .side = rule_.label == Label::side ? static_cast<Side>(batch.labels[i]) : Side::none,
                   .count = rule_.label == Label::count ? batch.labels[i] : 0};
  }
  outlet_.call_back(results_);
}

void NumberDelivery::emit_ranked(Ranking& ranking) {
  std::vector<std::uint64_t> counts;
  std::uint64_t wanted = outlet_.results();
  ranking.drain([&](Ranking::Rank rank, std::span<const std::uint64_t> keys) {
    keys = keys.first(std::min(keys.size(), wanted));
    counts.assign(keys.size(), rank.count);
    emit({.negative = rank.negative != 0, .keys = keys, .labels = counts.data()});
    wanted -= keys.size();
    return wanted > 0;
  });
}

void NumberDelivery::finish(Stats& stats) {
  if (ranking_) emit_ranked(*ranking_);
  ordered_text_.write_to(outlet_);
  outlet_.finish(stats, rule_.label, one_sided_[0], one_sided_[1]);
}

}  // namespace bitsieve
