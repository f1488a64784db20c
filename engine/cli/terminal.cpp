#include "engine/cli/terminal.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <tuple>

#include "bitsieve/error.hpp"
#include "engine/cli/figures.hpp"

namespace bitsieve::cli {
namespace {

std::string describe(const Progress& progress, double seconds) {
  if (progress.phase == Progress::Phase::writing)
    return fmt::format("{} so far, {:.0f} s", counted(progress.results, "result"), seconds);
  constexpr std::size_t name_bytes = 30;
  std::string amount = in_units(progress.bytes_read);
  if (const std::uint64_t total = progress.bytes_total.value_or(0);
      total >= progress.bytes_read && total > 0) {
    amount = fmt::format("{}% of {}", progress.bytes_read * 100 / total, in_units(total));
  }
  return fmt::format("{}, {}, {:.0f} s: {}", amount, counted(progress.rows, "row"), seconds,
                     printable(progress.input, name_bytes));
}

}  // namespace

void tell(std::string_view text) noexcept { std::ignore = std::fwrite(text.data(), 1, text.size(), stderr); }

void ProgressLine::show(const Progress& progress) {
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (results_on_terminal_ && progress.phase == Progress::Phase::writing) {
    erase();
  } else if (seconds >= 1) {
    // Wrapping is off while it is drawn, or a narrow window would fill with old copies.
    tell(fmt::format("\r\x1b[K\x1b[?7l{}\x1b[?7h", describe(progress, seconds)));
    visible_ = true;
  }
}

void ProgressLine::say(std::string_view text) {
  erase();
  tell(text);
}

void ProgressLine::erase() noexcept {
  if (visible_) tell("\r\x1b[K");
  visible_ = false;
}

std::string tally_line(const Stats& stats, bool made_filter) {
  std::uint64_t rows = 0;
  for (const InputStats& input : stats.inputs) rows += input.rows;
  const std::string outcome =
      made_filter ? "a filter of about " + counted(stats.results, "key") : counted(stats.results, "result");
  return fmt::format("{}{} in {:.2f} s, {} of memory{}\n", outcome,
                     stats.inputs.empty() ? "" : " from " + counted(rows, "row"), stats.seconds,
                     in_units(stats.process_peak_memory),
                     stats.bytes_spilled > 0 ? ", " + in_units(stats.bytes_spilled) + " spilled" : "");
}

}  // namespace bitsieve::cli
