#include "engine/pipeline/outlet.hpp"

#include <fmt/format.h>

#include "engine/io/links.hpp"
#include "engine/io/replacement_file.hpp"

namespace bitsieve {

Outlet::Outlet(Workspace& workspace, const Options& options, const Output& output)
    : monitor_(workspace.monitor),
      options_(options),
      callback_(std::get_if<Output::Callback>(&output.target)),
      writer_(callback_ == nullptr ? output : Output::none(),
              workspace.reads_streams ? GatheringWriter::no_patience : GatheringWriter::usual_patience),
      lists_results_(!options.count_only && !std::holds_alternative<std::monostate>(output.target)) {
  if (const auto* const path = std::get_if<std::filesystem::path>(&output.target))
    replaces_file_ = is_replaceable(follow_links(*path));
  if (callback_ != nullptr && *callback_ == nullptr) throw BadArgument("the output's callback is empty");
  if (callback_ != nullptr && options.count_only)
    throw BadArgument("count_only writes text; for the number alone, use Output::none() and Stats::results");
}

void Outlet::count(std::uint64_t results) {
  results = std::min(results, options_.top.value_or(UINT64_MAX) - results_);
  results_ += results;
  monitor_.add_results(results);
}

void Outlet::call_back(std::span<const Result> results) {
  const std::unique_lock between_reports = monitor_.hold_reports();
  (*callback_)(results);
}

void Outlet::finish(Stats& stats, Label label, std::uint64_t left_only, std::uint64_t right_only) {
  if (label == Label::side) {
    stats.left_only = left_only;
    stats.right_only = right_only;
    stats.in_both = results_ - left_only - right_only;
  }
  monitor_.tick();
  if (options_.count_only) {
    write(label == Label::side ? fmt::format("<\t{}\n>\t{}\n=\t{}\n", left_only, right_only, stats.in_both)
                               : fmt::format("{}\n", results_));
  }
  writer_.commit();
}

}  // namespace bitsieve
