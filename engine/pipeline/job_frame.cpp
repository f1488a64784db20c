#include "engine/pipeline/job_frame.hpp"

#include "engine/formats/input_kinds.hpp"
#include "engine/pipeline/file_checks.hpp"
#include "engine/support/machine.hpp"

namespace bitsieve {

JobFrame::JobFrame(const std::vector<Input>& inputs, const Output& output, const Options& options,
                   const Budget& budget, const InputShare& share)
    : inputs_(inputs), options_(options), share_(share), dialect_(options), workspace_(budget, options) {
  check_names(inputs, output);
  const InputSizes sizes = check_files(inputs, output);
  workspace_.input_bytes = sizes.known_bytes;
  workspace_.reads_streams = !sizes.all_known;
  if (sizes.all_known) workspace_.monitor.progress().bytes_total = sizes.known_bytes;
  // A directory that was named and cannot be used should fail now, not hours into the job.
  if (!options.temp_dir.empty()) workspace_.spill.open();
}

Stats JobFrame::run(const std::function<void(Stats&)>& work) {
  run_with_threads(workspace_.budget.threads, [&] {
    work(stats_);
    if (workspace_.pool.bytes_in_use() == 0) workspace_.pool.release();
  });
  stats_.results = workspace_.monitor.progress().results;
  stats_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  stats_.process_peak_memory = peak_resident_memory();
  stats_.bytes_spilled = workspace_.spill.bytes_written();
  stats_.threads = workspace_.budget.threads;
  return std::move(stats_);
}

void JobFrame::scan(RowConsumer& consumer, KeyType type, TextMatching matching, const Ahead& ahead) {
  const KeyRules rules{.type = type,
                       .matching = matching,
                       .utf8_cells = inputs_.size() > 1 || share_.of_several,
                       .fields = std::max({most_fields(inputs_), share_.fields, filter_fields_})};
  Scanner scanner(workspace_, dialect_, options_, rules, consumer);
  stats_.inputs.reserve(inputs_.size());
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    workspace_.monitor.progress().input = inputs_[index].name;
    workspace_.monitor.report();
    std::optional<InputStats> read = ahead ? ahead(index) : std::nullopt;
    stats_.inputs.push_back(read ? std::move(*read) : scanner.scan(inputs_[index], index, share_));
    if (options_.input_read) options_.input_read(stats_.inputs.back());
  }
}

void JobFrame::compare_with_filter(std::string_view name, detail::KeyCells cells) {
  workspace_.shapes.add_filter(name, cells);
  filter_fields_ = cells.fields();
}

void JobFrame::begin_writing() {
  workspace_.monitor.progress().phase = Progress::Phase::writing;
  workspace_.monitor.progress().input = {};
  workspace_.monitor.report();
}

}  // namespace bitsieve
