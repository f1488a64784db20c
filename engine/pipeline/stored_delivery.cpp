#include "engine/pipeline/stored_delivery.hpp"

#include "engine/formats/input_kinds.hpp"
#include "engine/formats/stored_output.hpp"

namespace bitsieve {

StoredDelivery::StoredDelivery(Workspace& workspace, const Rule& rule, const Options& options,
                               const Output& output)
    : workspace_(workspace),
      rule_(rule),
      output_(output),
      outlet_(workspace, options, output),
      selections_(workspace.budget.leaf_slots()),
      encoder_(std::bind_front(&StoredDelivery::take_container, this)),
      headers_(workspace, Tape::Medium::memory_first),
      payloads_(workspace, Tape::Medium::memory_first) {}

void StoredDelivery::commit(std::size_t slot) {
  Selection& selection = selections_[slot];
  const SetFormat format = output_.format;
  outlet_.count(selection.count());
  if (const auto [first, words] = selection.plane();
      !words.empty() && is_roaring(format) && !negative_ &&
      (!is_narrow(format) || first + (64 * words.size()) - 1 <= UINT32_MAX)) {
    encoder_.add_words(first, words);
    return;
  }
  while (!selection.done()) {
    const std::span<const std::uint64_t> keys = selection.next().keys;
    require_storable(keys.back(), negative_, format, output_.name);
    if (is_roaring(format)) {
      encoder_.add_values(keys);
    } else {
      append_bare(keys, format, pending_);
      write_pending(stored_write_bytes);
    }
  }
}

void StoredDelivery::take_container(const roaring::Container& container, const char* payload) {
  if (!header_.empty() && header_.bucket() != container.base >> 32) close_stream();
  header_.add(container);
  payloads_.append_exactly({payload, container.bytes});
}

void StoredDelivery::close_stream() {
  const std::uint64_t payload_bytes = header_.take(output_.format == SetFormat::roaring64, pending_);
  headers_.append_number(pending_.size());
  headers_.append_number(payload_bytes);
  headers_.append(view_of(pending_));
  pending_.clear();
  ++streams_;
}

void StoredDelivery::write_roaring() {
  encoder_.flush();
  const bool wide = output_.format == SetFormat::roaring64;
  if (!header_.empty() || !wide) close_stream();
  headers_.close();
  payloads_.close();
  if (wide) append_value(streams_, pending_);
  TapeReader payloads(payloads_, TapeReader::Pass::last);
  for (TapeReader headers(headers_, TapeReader::Pass::last); !headers.done();) {
    const std::uint64_t header_bytes = headers.number();
    const std::uint64_t payload_bytes = headers.number();
    copy_out(headers, header_bytes);
    copy_out(payloads, payload_bytes);
  }
}

void StoredDelivery::copy_out(TapeReader& tape, std::uint64_t bytes) {
  for (std::uint64_t step = 0; bytes > 0; bytes -= step) {
    step = std::min(bytes, stored_write_bytes - pending_.size());
    tape.copy(step, pending_);
    write_pending(stored_write_bytes);
  }
}

void StoredDelivery::write_pending(std::size_t at_least) {
  if (pending_.size() < at_least) return;
  outlet_.write(view_of(pending_));
  pending_.clear();
  workspace_.monitor.tick();
}

void StoredDelivery::finish(Stats& stats) {
  if (is_roaring(output_.format)) write_roaring();
  write_pending(1);
  outlet_.finish(stats, Label::none, 0, 0);
}

}  // namespace bitsieve
