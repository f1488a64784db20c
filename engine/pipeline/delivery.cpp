#include "engine/pipeline/delivery.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bitsieve {
namespace {

constexpr std::size_t batch_text_bytes = Selection::max_batch * NumberPrinter::max_line_bytes;
constexpr std::size_t text_margin = 64;  // The printer writes a byte before its place.

}  // namespace

void Delivery::Text::reset(std::size_t capacity) {
  buffer_.room_for(text_margin + capacity + kernels::slack);
  capacity_ = capacity;
  size_ = 0;
}

bool Delivery::Text::has_room_for(std::uint64_t lines) const {
  return size_ + (lines * NumberPrinter::max_line_bytes) <= capacity_;
}

void Delivery::Text::print(const NumberPrinter& printer, const ResultBatch& batch) {
  char* const start = buffer_.data() + text_margin;
  size_ = static_cast<std::size_t>(printer.print(batch, start + size_) - start);
}

void Delivery::Text::write_to(Writer& writer) {
  if (size_ > 0) writer.write({buffer_.data() + text_margin, std::exchange(size_, 0)});
}

Delivery::Delivery(Workspace& workspace, const Rule& rule, KeyType type, const Options& options,
                   const Output& output)
    : workspace_(workspace),
      rule_(rule),
      options_(options),
      printer_(type, rule.label, options.nul_ended ? '\0' : '\n'),
      callback_(std::get_if<Output::Callback>(&output.target)),
      lists_keys_(!options.count_only && !std::holds_alternative<std::monostate>(output.target)),
      slots_(workspace.budget.leaf_slots()) {
  if (callback_ == nullptr) writer_.emplace(output);
  if (lists_keys_ && options.top) ranking_.emplace(workspace, *options.top);
  ordered_text_.reset(2 * batch_text_bytes);
}

ResultBatch Delivery::next_batch(Selection& selection) const {
  ResultBatch batch = selection.next();
  batch.negative = negative_;
  return batch;
}

void Delivery::prepare(std::size_t slot, const Tally& tally) {
  auto& [selection, text, one_sided] = slots_[slot];
  if (rule_.label == Label::side) {
    one_sided = {count_weight(tally, static_cast<std::uint64_t>(Side::left)),
                 count_weight(tally, static_cast<std::uint64_t>(Side::right))};
  }
  selection.select(tally, rule_.weights, rule_.label != Label::none);
  if (!lists_keys_ || !writer_ || ranking_) return;

  // What does not fit is printed in order, at commit.
  text.reset(std::min<std::uint64_t>(workspace_.budget.text_bytes,
                                     selection.count() * NumberPrinter::max_line_bytes));
  while (!selection.done() && text.has_room_for(std::min(selection.remaining(), Selection::max_batch))) {
    text.print(printer_, next_batch(selection));
  }
}

void Delivery::commit(std::size_t slot) {
  auto& [selection, text, one_sided] = slots_[slot];
  selected_ += selection.count();
  one_sided_ = {one_sided_[0] + one_sided[0], one_sided_[1] + one_sided[1]};
  workspace_.monitor.progress().results = std::min(selected_, options_.top.value_or(selected_));
  if (!lists_keys_) return;

  if (writer_) text.write_to(*writer_);
  while (!selection.done()) {
    if (ranking_) {
      ranking_->add(next_batch(selection));
    } else {
      emit(next_batch(selection));
    }
  }
  if (writer_) ordered_text_.write_to(*writer_);
}

void Delivery::emit(const ResultBatch& batch) {
  if (!writer_) {
    call_back(batch);
    return;
  }
  if (!ordered_text_.has_room_for(batch.keys.size())) ordered_text_.write_to(*writer_);
  ordered_text_.print(printer_, batch);
}

void Delivery::call_back(const ResultBatch& batch) {
  results_.resize(batch.keys.size());
  for (std::size_t i = 0; i < batch.keys.size(); ++i) {
    results_[i] = {.value = batch.keys[i],
                   .negative = batch.negative,
                   .side = rule_.label == Label::side ? static_cast<Side>(batch.labels[i]) : Side::none,
                   .count = rule_.label == Label::count ? batch.labels[i] : 0};
  }
  (*callback_)(results_);
}

void Delivery::finish(Stats& stats) {
  if (ranking_) ranking_->drain([&](const ResultBatch& batch) { emit(batch); });
  stats.results = workspace_.monitor.progress().results;
  if (rule_.label == Label::side) {
    stats.left_only = one_sided_[0];
    stats.right_only = one_sided_[1];
    stats.in_both = stats.results - stats.left_only - stats.right_only;
  }
  workspace_.monitor.tick();
  if (!writer_) return;
  ordered_text_.write_to(*writer_);
  if (options_.count_only) {
    writer_->write(rule_.label == Label::side ? fmt::format("<\t{}\n>\t{}\n=\t{}\n", stats.left_only,
                                                            stats.right_only, stats.in_both)
                                              : fmt::format("{}\n", stats.results));
  }
  writer_->commit();
}

}  // namespace bitsieve
