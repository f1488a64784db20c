#include "engine/pipeline/exchange/ranked_parts.hpp"

#include <deque>
#include <queue>

#include "engine/formats/number_printer.hpp"

namespace bitsieve::exchange {
namespace {

/// What precedes a key's text in a part. Its order is that of the answer.
struct RankedKey {
  std::uint64_t count_from_top;
  /// 0 for a negative number.
  std::uint64_t domain;
  /// A number's value, or a text's place.
  std::uint64_t order;
  std::uint64_t bytes;

  friend auto operator<=>(const RankedKey&, const RankedKey&) = default;
};

std::string_view printed(const Result& number, KeyType type, Bytes& spare) {
  char* const start = spare.resize(1 + NumberPrinter::max_line_bytes + kernels::slack) + 1;
  const NumberPrinter printer(type, Label::none, '\n');
  return {start, printer.print({.negative = number.negative, .keys = {&number.value, 1}}, start) - 1};
}

/// There may be more parts than files can be open.
Tape copy_to_tape(Workspace& workspace, const Input& part) {
  Tape tape(workspace, Tape::Medium::disk);
  ExactReader reader(open_bytes(part), [] {});
  std::vector<char> piece(std::size_t{64} << 10);
  while (const std::size_t count = reader.read(piece)) {
    tape.append_exactly({piece.data(), count});
    workspace.monitor.tick();
  }
  tape.close();
  return tape;
}

}  // namespace

void PlacingSink::take(const Findings& findings) {
  if (!reader_) reader_.emplace(places_, TapeReader::Pass::last);
  TapeReader& places = *reader_;
  findings.for_each([&](const Findings::Item& item, std::string_view key) {
    places.skip((item.index - std::exchange(next_index_, item.index + 1)) * sizeof(std::uint64_t));
    places.copy(sizeof(std::uint64_t), placed_.text);
    placed_.text.append(key);
    placed_.add(true, item.index, item.weight);
  });
  next_.commit(placed_);
  placed_.clear(usual_bytes_);
}

void write_ranked(std::span<const Result> results, KeyType type, Writer& writer) {
  Bytes out;
  Bytes spare;
  for (const Result& result : results) {
    const bool is_text = type == KeyType::text;
    const std::string_view key =
        is_text ? result.text.substr(sizeof(std::uint64_t)) : printed(result, type, spare);
    append_value(RankedKey{.count_from_top = ~result.count,
                           .domain = result.negative ? 0U : 1U,
                           .order = is_text ? load<std::uint64_t>(&result.text.front()) : result.value,
                           .bytes = key.size()},
                 out);
    out.append(key);
  }
  writer.write(view_of(out));
}

void merge_ranked(Workspace& workspace, const std::vector<Input>& parts, std::uint64_t limit,
                  TextDelivery& delivery) {
  using Head = std::pair<RankedKey, TapeReader*>;
  std::deque<Tape> tapes;
  std::deque<TapeReader> readers;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  Bytes spare;
  const auto advance = [&](TapeReader& reader) {
    if (reader.done()) return;
    spare.clear();
    reader.copy(sizeof(RankedKey), spare);
    heads.emplace(load<RankedKey>(spare.data()), &reader);
  };
  for (const Input& part : parts)
    advance(readers.emplace_back(tapes.emplace_back(copy_to_tape(workspace, part)), TapeReader::Pass::last));

  for (Findings findings; limit > 0 && !heads.empty(); findings.clear(workspace.budget.usual_block_text())) {
    for (;
         limit > 0 && !heads.empty() && findings.text.size() + findings.count < workspace.budget.block_bytes;
         --limit) {
      const Head head = heads.top();
      heads.pop();
      head.second->copy(head.first.bytes, findings.text);
      findings.add(true, 0, ~head.first.count_from_top);
      advance(*head.second);
    }
    delivery.prepare(findings);
    delivery.commit(findings);
    workspace.monitor.tick();
  }
}

}  // namespace bitsieve::exchange
