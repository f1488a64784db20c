#include "engine/pipeline/text_delivery.hpp"

#include <charconv>

#include "engine/formats/cell_splitter.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

/// In a ranking, a key is its size and then its bytes.
std::size_t words_of_item(std::uint64_t key_bytes) { return 1 + ((key_bytes + word_bytes - 1) / word_bytes); }

std::string_view without_line_end(std::string_view row, const LineDialect& dialect) {
  return row.substr(0, row.size() - (dialect.allows_crlf() && row.ends_with("\r\n") ? 2 : 1));
}

}  // namespace

TextDelivery::TextDelivery(Workspace& workspace, const LineDialect& dialect, const Options& options,
                           const Output& output, Answer answer, Label label)
    : workspace_(workspace),
      dialect_(dialect),
      answer_(answer),
      label_(label),
      outlet_(workspace, options, output),
      head_(dialect, outlet_, answer == Answer::filtered_rows) {
  if (outlet_.lists_results() && options.top) ranking_.emplace(workspace, *options.top);
}

FindingSink::Wants TextDelivery::wants() const {
  const bool lists = outlet_.lists_results();
  return {.text = lists, .items = label_ == Label::side || (lists && !(is_rows() && outlet_.prints()))};
}

void TextDelivery::prepare(Findings& findings) const {
  if (!is_rows() && outlet_.prints() && !ranking_) print_keys(findings);
}

void TextDelivery::print_keys(Findings& findings) const {
  constexpr std::size_t most_beside_key = 22;
  const auto has_break = [end = dialect_.line_end()](std::string_view text) {
    return text.contains(end) || (end == '\n' && text.contains('\r'));
  };
  const bool may_quote = answer_ == Answer::table_keys && has_break(view_of(findings.text));
  Bytes& printed = findings.printed;
  findings.text.room(0);
  findings.for_each([&](const Findings::Item& item, std::string_view key) {
    char* out = printed.room(most_beside_key + key.size());
    if (label_ == Label::count) out = std::to_chars(out, out + most_beside_key, item.weight).ptr;
    if (label_ == Label::side) *out++ = " <>="[item.weight];
    if (label_ != Label::none) *out++ = '\t';
    if (may_quote && has_break(key)) {
      printed.grow_to(out);
      append_quoted(key, printed);
      out = printed.room(1);
    } else {
      out = copy_with_slack(key, out);
    }
    *out++ = dialect_.line_end();
    printed.grow_to(out);
  });
}

void TextDelivery::take(const Findings& findings) {
  outlet_.count(findings.count);
  if (label_ == Label::side) {
    for (const Findings::Item& item : findings.items.span()) ++by_side_[item.weight];
  }
  if (!outlet_.lists_results()) return;
  if (ranking_) {
    rank(findings, *ranking_);
  } else {
    emit(findings);
  }
}

void TextDelivery::emit(const Findings& findings) {
  if (!outlet_.prints()) {
    call_back(findings);
    return;
  }
  head_.flush();
  outlet_.write(view_of(is_rows() ? findings.text : findings.printed));
}

void TextDelivery::call_back(const Findings& findings) {
  constexpr std::size_t most_a_call = 8192;
  findings.for_each([&](const Findings::Item& item, std::string_view text) {
    results_.push_back({.side = label_ == Label::side ? static_cast<Side>(item.weight) : Side::none,
                        .count = label_ == Label::count ? item.weight : 0,
                        .text = is_rows() ? without_line_end(text, dialect_) : text});
    if (results_.size() < most_a_call && &item != &findings.items.span().back()) return;
    outlet_.call_back(results_);
    results_.clear();
  });
}

void TextDelivery::rank(const Findings& findings, Ranking& ranking) {
  findings.for_each([&](const Findings::Item& item, std::string_view key) {
    if (!ranking.wants(item.weight)) return;
    std::uint64_t* const words = item_.resize(words_of_item(key.size()));
    words[0] = key.size();
    key.copy(reinterpret_cast<char*>(words + 1), key.size());
    ranking.add({.count = item.weight}, item_.span());
    item_.clear(workspace_.budget.block_bytes);
  });
}

void TextDelivery::emit_ranked(Ranking& ranking) {
  Findings findings;
  const auto emit_findings = [&] {
    if (outlet_.prints()) print_keys(findings);
    if (findings.count > 0) emit(findings);
    findings.clear(workspace_.budget.usual_block_text());
  };
  std::uint64_t wanted = outlet_.results();
  std::size_t missing = 0;  // Bytes of the key that has been begun.
  ranking.drain([&](Ranking::Rank rank, std::span<const std::uint64_t> words) {
    while (!words.empty() && wanted > 0) {
      const std::size_t begins = missing == 0 ? 1 : 0;
      if (begins != 0) missing = words.front();
      const std::size_t bytes = std::min(missing, (words.size() - begins) * word_bytes);
      findings.text.append({reinterpret_cast<const char*>(words.data() + begins), bytes});
      words = words.subspan(begins + words_of_item(bytes) - 1);
      missing -= bytes;
      if (missing > 0) break;
      findings.add(true, 0, rank.count);
      --wanted;
      if (findings.text.size() + (findings.count * word_bytes) > workspace_.budget.block_bytes)
        emit_findings();
    }
    return wanted > 0;
  });
  emit_findings();
}

void TextDelivery::finish(Stats& stats) {
  head_.finish(workspace_.monitor.progress().rows > 0);
  if (ranking_) emit_ranked(*ranking_);
  outlet_.finish(stats, label_, by_side_[static_cast<std::size_t>(Side::left)],
                 by_side_[static_cast<std::size_t>(Side::right)]);
}

}  // namespace bitsieve
