// From the parts of a ranking or a filter to the one answer.
#include "engine/pipeline/exchange/ranked_parts.hpp"
#include "engine/pipeline/exchange/terms.hpp"
#include "engine/pipeline/filter/filter_loading.hpp"
#include "engine/structures/filter_internals.hpp"

namespace bitsieve::exchange {
namespace {

void add_part(Workspace& workspace, const Input& part, Filter& filter) {
  ExactReader reader(open_bytes(part), [] {});
  std::vector<std::uint64_t> buffer(std::size_t{32} << 10);
  const std::size_t words = FilterInternals::words(filter).size();
  for (std::size_t offset = 0; offset < words; offset += buffer.size()) {
    const std::span piece = std::span(buffer).first(std::min(buffer.size(), words - offset));
    if (reader.read(room_in(piece)) < piece.size_bytes())
      throw DamagedFile(printable(part.name) + " is cut short");
    FilterInternals::merge_words(filter, offset, piece);
    workspace.monitor.tick();
  }
}

}  // namespace

Stats merge(const Whole& whole, const std::vector<Input>& parts, std::uint64_t keys) {
  const Terms terms(whole);
  Options options = terms.options();
  const std::uint64_t limit = std::exchange(options.top, std::nullopt).value_or(0);
  Budget budget = budget_for(options, parts, whole.output, terms.plan(), terms.filter_bytes());
  budget.page_bytes = small_page_bytes;  // One for each part.
  JobFrame frame(parts, whole.output, options, budget);
  return frame.run([&](Stats& stats) {
    if (terms.filter_design() == nullptr) {
      TextDelivery delivery(frame.workspace(), frame.dialect(), options, whole.output, answer_of(terms.job()),
                            Label::count);
      merge_ranked(frame.workspace(), parts, limit, delivery);
      delivery.finish(stats);
      return;
    }
    Writer writer(whole.output);
    Filter filter = terms.make_filter();
    FilterInternals::set_origin(filter, terms.open_inputs([](const Input&, const OpenedInput&) {}));
    for (const Input& part : parts) add_part(frame.workspace(), part, filter);
    deliver_filter(frame, filter, static_cast<double>(keys), writer);
  });
}

}  // namespace bitsieve::exchange
