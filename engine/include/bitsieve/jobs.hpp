/// Exact questions about the keys in files of any size: one call for each of the command's key and row
/// commands.
///
/// A job reads each input once, one after another. Its answer is the same at any thread count, memory cap and
/// instruction set. Jobs share nothing, so several may run at once. They throw the exceptions of error.hpp,
/// and then leave an output file as it was.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "bitsieve/input.hpp"
#include "bitsieve/key_type.hpp"
#include "bitsieve/output.hpp"

namespace bitsieve {

/// How far a job has come.
struct Progress {
  enum class Phase : std::uint8_t { reading, writing };

  Phase phase = Phase::reading;
  /// The name of the input being read; valid during the call.
  std::string_view input;
  /// Over all inputs. The total is unknown if one of them is a pipe.
  std::uint64_t bytes_read = 0;
  std::optional<std::uint64_t> bytes_total;
  std::uint64_t rows = 0;
  std::uint64_t results = 0;
};

struct InputStats {
  std::string name;
  std::uint64_t bytes = 0;
  /// Not counting blank lines, comments, titles and the header.
  std::uint64_t rows = 0;
  /// Of those, a table's rows whose key cells are empty or missing.
  std::uint64_t without_key = 0;
  /// Of those, the invalid ones that skip_invalid left out.
  std::uint64_t skipped = 0;
  /// The error that the first of them would have been.
  std::string first_skipped{};
  /// The row that was taken for a header, if any, as printable() shows it.
  std::string header{};
};

struct Options {
  /// What a key is. Default: integer if an input or the output is a stored set, else text.
  std::optional<KeyType> type{};
  /// For text keys, as TextMatching describes them. Keys are delivered trimmed and folded, rows as they are.
  bool trim = false;
  bool ignore_case = false;

  /// Lines that begin with this are skipped.
  std::string comment{};
  /// A byte that ends a record as a line end does, such as the comma of "1,2,3".
  std::optional<char> record_end{};
  /// NUL alone ends records, in the inputs and in the output.
  bool nul_ended = false;
  /// Only LF ends a line, and every other byte is key: no CRLF, BOM or blank lines.
  bool raw = false;
  /// Whether a table's cells are quoted as in RFC 4180. Default: yes, but between TABs only within a line.
  std::optional<bool> quotes{};
  /// Invalid rows are left out and counted, rather than thrown as BadInput.
  bool skip_invalid = false;

  /// occurs() and count() count the inputs that hold a key, not its rows.
  bool per_file = false;
  /// count() delivers only this many keys, the most frequent first and ties in the usual order.
  std::optional<std::uint64_t> top{};
  static constexpr std::uint64_t top_all = ~std::uint64_t{0};
  /// Writes the number of results in place of the results; for compare(), a line for each side.
  bool count_only = false;

  /// A cap in bytes on the job's memory, of which 12 MiB is left for the program itself.
  /// Default: half of what the machine or cgroup allows.
  std::optional<std::uint64_t> memory{};
  static constexpr std::uint64_t min_memory = std::uint64_t{128} << 20;
  /// For what does not fit. Default: $TMPDIR, else /var/tmp. Its files have no name and vanish with the job.
  std::filesystem::path temp_dir{};
  /// At most this many, fewer if the cap demands it. Default: those of the caller's TBB arena, up to a
  /// cgroup's quota.
  std::optional<unsigned> threads{};

  /// Called as each input and the writing begin, and up to ten times a second between. Calls come one at a
  /// time, never during an output callback, on any of the job's threads. An exception ends the job.
  std::function<void(const Progress&)> progress{};
  /// Called as each input ends, on the same terms.
  std::function<void(const InputStats&)> input_read{};
  /// Makes the job throw Cancelled, even while it waits for an input pipe.
  std::stop_token stop{};
};

struct Stats {
  std::vector<InputStats> inputs;
  std::uint64_t results = 0;
  /// compare()'s results by side.
  std::uint64_t left_only = 0;
  std::uint64_t right_only = 0;
  std::uint64_t in_both = 0;
  double seconds = 0;
  /// The highest resident memory of the whole process so far, in bytes.
  std::uint64_t process_peak_memory = 0;
  std::uint64_t bytes_spilled = 0;
  unsigned threads = 0;
};

/// A range of occurrence counts, from 1, with both ends included.
struct Times {
  static constexpr std::uint64_t unbounded = ~std::uint64_t{0};

  static constexpr Times exactly(std::uint64_t n) { return {.least = n, .most = n}; }
  static constexpr Times at_least(std::uint64_t n) { return {.least = n, .most = unbounded}; }
  static constexpr Times between(std::uint64_t least, std::uint64_t most) {
    return {.least = least, .most = most};
  }

  std::uint64_t least = 1;
  std::uint64_t most = unbounded;
};

// These deliver each key once: numbers ascending, and text in the order of first appearance.

/// The keys in every input, of two or more.
Stats intersect(const std::vector<Input>& inputs, const Output& output, const Options& options = {});
/// The keys in any input.
Stats unite(const std::vector<Input>& inputs, const Output& output, const Options& options = {});
/// The keys of the first input that are in none of the others, of which there is at least one.
Stats diff(const std::vector<Input>& inputs, const Output& output, const Options& options = {});
/// The keys that occur so many times over all inputs.
Stats occurs(Times times, const std::vector<Input>& inputs, const Output& output,
             const Options& options = {});
/// Every key with its number of occurrences; as text, "COUNT<TAB>KEY".
Stats count(const std::vector<Input>& inputs, const Output& output, const Options& options = {});
/// Every key with its side; as text, "<", ">" or "=", a TAB and the key.
Stats compare(const Input& left, const Input& right, const Output& output, const Options& options = {});

// These deliver whole rows in input order, as they are read while the keys fit in memory. As text, each has
// its own bytes and line end, after the first input's header. A callback gets no header.

/// The first row of each key, and every row without a key.
Stats dedup(const std::vector<Input>& inputs, const Output& output, const Options& options = {});
/// The rows whose key is in any of the lists, which are read first.
Stats keep(const Input& rows, const std::vector<Input>& lists, const Output& output,
           const Options& options = {});
/// The other rows.
Stats drop(const Input& rows, const std::vector<Input>& lists, const Output& output,
           const Options& options = {});

}  // namespace bitsieve
