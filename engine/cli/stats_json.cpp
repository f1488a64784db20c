#include "engine/cli/stats_json.hpp"

#include <nlohmann/json.hpp>

#include "bitsieve/runtime.hpp"

namespace bitsieve::cli {

std::string stats_json(std::string_view command, const Stats& stats) {
  using Report = nlohmann::ordered_json;
  Report json{{"command", command}, {"inputs", Report::array()}, {"results", stats.results}};
  for (const InputStats& input : stats.inputs) {
    json["inputs"].push_back({{"name", input.name},
                              {"bytes", input.bytes},
                              {"header", input.header.empty() ? Report() : Report(input.header)},
                              {"rows_read", input.rows},
                              {"rows_skipped", input.skipped},
                              {"rows_without_key", input.without_key}});
  }
  if (command == "compare")
    json.update(
        {{"left_only", stats.left_only}, {"right_only", stats.right_only}, {"in_both", stats.in_both}});
  json.update({{"seconds", stats.seconds},
               {"peak_memory_bytes", stats.process_peak_memory},
               {"bytes_spilled", stats.bytes_spilled},
               {"threads", stats.threads},
               {"isa", active_isa()}});
  // A file's name need not be UTF-8.
  return json.dump(2, ' ', true, Report::error_handler_t::replace) + '\n';
}

}  // namespace bitsieve::cli
