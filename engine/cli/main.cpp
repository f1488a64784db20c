#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <tuple>

#include "engine/cli/cluster_task.hpp"
#include "engine/cli/figures.hpp"
#include "engine/cli/help.hpp"
#include "engine/cli/stats_json.hpp"
#include "engine/cli/terminal.hpp"

namespace bitsieve::cli {
namespace {

constexpr int job_failed = 1;
constexpr int wrong_call = 2;

void check_stats_file(const Call& call, const std::string& stats) {
  const std::string output = call.output_name.value_or("-");
  const bool is_binary =
      call.output().format != SetFormat::text || (call.command->scope & (scope::build | scope::merge)) != 0;
  if (is_binary && is_standard_output(output) && is_standard_output(stats))
    throw BadArgument("--stats would damage the result on standard output; give it a file of its own");
  const auto check = [&](const std::string& file) {
    if (would_replace(stats, file))
      throw BadArgument(
          fmt::format("--stats would overwrite {}; give it a file of its own", printable(file)));
  };
  check(output == "-" ? "/dev/stdout" : output);
  check(call.filter);
  if (call.recipe.like) check(call.recipe.like->name);
  std::ranges::for_each(call.files, check);
}

void refuse_closed_descriptors(const Call& call) {
  std::ranges::for_each(call.files, refuse_closed_descriptor);
  refuse_closed_descriptor(call.filter);
  if (call.recipe.like) refuse_closed_descriptor(call.recipe.like->name);
  for (const std::optional<std::string>& name : {call.output_name, call.stats, call.plot}) {
    if (name) refuse_closed_descriptor(*name);
  }
}

/// A file opened later must not take the number of a closed standard stream, and be read or written as one.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

Stats run_with_progress(Call& call, bool show_progress) {
  const bool results_on_terminal = call.output_name.value_or("-") == "-" && isatty(STDOUT_FILENO) != 0;
  const bool results_while_reading =
      (call.command->scope & (scope::check | scope::rows)) != 0 && !call.options.count_only;
  ProgressLine line(results_on_terminal);
  const bool typing = isatty(STDIN_FILENO) != 0 && std::ranges::contains(call.files, "-");
  if (show_progress && typing) tell("bitsieve: reading keys from the terminal; end with Ctrl-D\n");
  if (show_progress && !typing && !(results_on_terminal && results_while_reading))
    call.options.progress = [&](const Progress& progress) { line.show(progress); };
  call.options.input_read = [&](const InputStats& input) {
    if (show_progress && !input.header.empty())
      line.say(fmt::format("bitsieve: {}: took '{}' for a header\n", printable(input.name), input.header));
    if (input.skipped > 0)
      line.say(fmt::format("bitsieve: skipped {}, the first at {}\n", counted(input.skipped, "invalid row"),
                           input.first_skipped));
  };
  return call.command->run(call);
}

void write_stats(const Call& call, const Stats& stats, Writer& file) try {
  file.write(stats_json(call.command->name, stats));
  file.commit();
} catch (const IoError& error) {
  // A failed job has changed no file, and a script may count on that and run it again.
  if (call.output_name.value_or("-") == "-" && call.command->scope != scope::change) throw;
  tell(fmt::format("bitsieve: the job is done, but its figures are lost: {}\n", error.what()));
}

void run(Call& call) {
  if (call.isa) use_isa(*call.isa);
  if (call.help || call.about != nullptr) {
    Writer(Output::standard_output()).write(call.help ? help_text(call) : call.about());
    return;
  }
  refuse_closed_descriptors(call);
  occupy_closed_streams();
  std::optional<Writer> stats_file;
  if (call.stats) {
    check_stats_file(call, *call.stats);
    stats_file.emplace(output_named(*call.stats));
  }
  const bool watched = !call.quiet && isatty(STDERR_FILENO) != 0;
  const std::optional<Stats> stats =
      call.task ? run_cluster_task(call, *call.task) : run_with_progress(call, watched);
  if (!stats) return;
  if (stats_file) write_stats(call, *stats, *stats_file);
  const unsigned kind = call.command->scope;
  if (watched && (kind & (scope::info | scope::plan)) == 0)
    tell(tally_line(*stats, (kind & scope::listers) == 0));
}

int fail(int status, std::string_view message) {
  tell(fmt::format("bitsieve: {}\n", message));
  return status;
}

int run_and_report(std::span<char*> arguments) {
  Call call;
  try {
    if (arguments.size() <= 1) {
      tell(help_text(call));
      return wrong_call;
    }
    parse_call(arguments, call);
    run(call);
    return 0;
  } catch (const BadArgument& error) {
    std::string command = call.bloom ? " bloom" : "";
    if (call.command != nullptr) command = fmt::format(" {}", call.command->name);
    return fail(wrong_call, fmt::format("{}\nSee 'bitsieve{} --help'.", error.what(), command));
  } catch (const IoError& error) {
    // Whoever closed the pipe has all that they wanted.
    return error.code() == std::errc::broken_pipe ? 0 : fail(job_failed, error.what());
  } catch (const std::bad_alloc&) {
    return fail(job_failed, "the system has no more memory to give; set a lower cap with --memory");
  } catch (const std::exception& error) {
    return fail(job_failed, printable(error.what(), SIZE_MAX));
  }
}

}  // namespace
}  // namespace bitsieve::cli

int main(int argc, char** argv) {
  // Both then show as failed writes.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  return bitsieve::cli::run_and_report({argv, static_cast<std::size_t>(argc)});
}
