/// Bloom filters over files: one call for each of the command's `bloom` commands.
///
/// They read inputs, take Options and fail as the jobs of jobs.hpp do. A filter records Options::type, trim
/// and ignore_case as build_filter() got them. Later jobs apply those, and refuse others. A filter that does
/// not fit in the memory cap, or would be left overfull, throws LimitExceeded.
#pragma once

#include <optional>
#include <vector>

#include "bitsieve/filter.hpp"
#include "bitsieve/jobs.hpp"

namespace bitsieve {

struct FilterRecipe {
  /// Default: blocked.
  std::optional<FilterKind> kind{};
  /// With neither capacity nor bits, the capacity is the inputs' number of distinct keys. With bits and no
  /// rate it is at least that, and the filter promises the rate that it then has.
  FilterSize size{};
  /// A filter whose shape and key type to take instead, so that the two can be merged.
  std::optional<Input> like{};
};

enum class Verdict : std::uint8_t { maybe_present, surely_absent };

/// Writes a filter of the inputs' keys. For this and the other changes, Stats::results is the estimated
/// number of keys in the filter.
Stats build_filter(const std::vector<Input>& inputs, const Output& output, const FilterRecipe& recipe,
                   const Options& options = {});

/// Delivers the rows that get this verdict as keep() does. A row without a key is surely absent. Rows that
/// have arrived on a pipe are answered at once.
Stats check_filter(const Input& filter, const std::vector<Input>& rows, const Output& output, Verdict wanted,
                   const Options& options = {});

/// The same for a bare Parquet filter, whose keys are as the options say: text is BYTE_ARRAY, and integer
/// INT64.
Stats check_parquet_filter(const Input& filter, const std::vector<Input>& rows, const Output& output,
                           Verdict wanted, const Options& options = {});

// These lock the file and replace it whole, so that a failure leaves it as it was and two at once both take
// effect. A counting filter gains or loses each distinct key of the inputs once.

Stats add_to_filter(const std::filesystem::path& filter, const std::vector<Input>& inputs,
                    const Options& options = {});
/// For counting filters. A key that the filter surely lacks is an invalid row.
Stats remove_from_filter(const std::filesystem::path& filter, const std::vector<Input>& inputs,
                         const Options& options = {});

/// Writes the union of two or more filters, holding only one in memory. Throws BadInput if their shapes
/// differ.
Stats merge_filters(const std::vector<Input>& filters, const Output& output, const Options& options = {});

/// Filter::load() within the memory cap.
[[nodiscard]] Filter load_filter(const Input& filter, const Options& options);

}  // namespace bitsieve
