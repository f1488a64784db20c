// Filter: its making, its fill and its merging.
#include "bitsieve/filter.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bitsieve/error.hpp"
#include "engine/structures/bitmap_internals.hpp"
#include "engine/structures/filter_internals.hpp"
#include "engine/structures/filter_layout.hpp"

namespace bitsieve {
namespace {

FilterShape checked(const FilterShape& shape) {
  if (!is_valid(shape)) throw BadArgument("this is no filter's shape; take one from plan_filter()");
  return shape;
}

/// The chance that a probe passes: over all blocks, the share of the 32^8 patterns whose bits are set.
double blocks_passing(std::span<const std::uint64_t> words) {
  constexpr std::size_t step = kernels::max_pattern_blocks * kernels::block_words;
  double patterns = 0;
  for (std::size_t from = 0; from < words.size(); from += step) {
    const std::size_t blocks = std::min(step, words.size() - from) / kernels::block_words;
    patterns += static_cast<double>(active_kernels().filters.count_block_patterns(&words[from], blocks));
  }
  return patterns * 0x1p-40 * kernels::block_words / static_cast<double>(words.size());
}

/// To two significant digits.
std::uint64_t rounded_up(double keys) {
  const double unit = std::pow(10, std::max(std::floor(std::log10(keys)) - 1, 0.0));
  return static_cast<std::uint64_t>(std::ceil(keys / unit) * unit);
}

}  // namespace

std::string_view name_of(KeyType type) noexcept {
  switch (type) {
    case KeyType::text: return "text";
    case KeyType::integer: return "int";
    case KeyType::ipv4: return "ipv4";
    case KeyType::floating: break;
  }
  return "float";
}

Filter::Filter(KeyType type, const FilterShape& shape, TextMatching matching)
    : type_(type), matching_(matching), shape_(checked(shape)), bits_(shape.bits) {
  FilterInternals::check_key_type(type, shape.kind);
  if (type != KeyType::text && matching != TextMatching{})
    throw BadArgument("only text keys can be trimmed or folded");
  if (shape.bytes() >= huge_page_bytes) prefer_huge_pages(BitmapInternals::words(bits_), shape.bytes());
}

void Filter::require(FilterKind kind, KeyType type, std::string_view name) const {
  if (kind == shape_.kind && type == type_) return;
  throw BadInput(fmt::format("{} is a {} filter of {} keys, not a {} filter of {} keys", printable(name),
                             name_of(shape_.kind), name_of(type_), name_of(kind), name_of(type)));
}

FilterFill Filter::fill() const {
  const bool counting = shape_.kind == FilterKind::counting;
  const std::span<const std::uint64_t> words = bits_.words();
  const auto cells = static_cast<double>(counting ? slots_of(shape_) : shape_.bits);
  const auto used = static_cast<double>(
      counting ? active_kernels().filters.count_counters(words.data(), words.size()) : bits_.count());
  const double probes_pass =
      std::pow(shape_.has_blocks() ? blocks_passing(words) : used / cells, shape_.probes);
  // A full filter could hold any number; this gives the least that is likely to have filled it.
  const double keys = -cells / shape_.hashes() * std::log1p(-std::min(used, cells - 0.5) / cells);
  const double rate = std::min(probes_pass + (keys * 0x1p-64), 1.0);
  return {.estimated_keys = static_cast<std::uint64_t>(std::llround(keys)),
          .present_rate = rate,
          .overfull = rate > overfull_rate(shape_)};
}

Filter& Filter::operator|=(const Filter& other) {
  std::string difference = FilterInternals::mismatch(*this, other.type_, other.matching_, other.shape_);
  const KeyOrigin ours = FilterInternals::origin(*this);
  const KeyOrigin theirs = FilterInternals::origin(other);
  if (difference.empty()) difference = FilterInternals::mismatch(ours, theirs, matching_);
  if (!difference.empty()) throw BadArgument("the filters cannot be merged, as they differ in " + difference);
  FilterInternals::merge_words(*this, 0, other.bits_.words());
  FilterInternals::loosen_promise(*this, other.shape_.capacity, other.shape_.rate);
  FilterInternals::set_origin(*this, FilterInternals::merged(ours, theirs));
  return *this;
}

std::span<std::uint64_t> FilterInternals::words(Filter& filter) noexcept {
  return {BitmapInternals::words(filter.bits_), filter.bits_.words().size()};
}

void FilterInternals::check_key_type(KeyType type, FilterKind kind) {
  if (type > KeyType::floating) throw BadArgument("there is no such key type");
  if (type == KeyType::ipv4 && kind == FilterKind::parquet)
    throw BadArgument("Parquet has no type for addresses; use text or int keys");
}

KeyOrigin FilterInternals::origin(const Filter& filter) {
  return records_origin(filter) && filter.bits_.any() ? KeyOrigin(filter.cells_) : std::nullopt;
}

std::string FilterInternals::mismatch(KeyOrigin one, KeyOrigin other, TextMatching matching) {
  if (!one || !other || one == other) return "";
  if (one->delimiter && other->delimiter) return "the columns or the delimiter of their CSV rows";
  if (one->delimiter || other->delimiter) return "whether their keys are whole CSV rows";
  const bool one_takes_any = one->count == detail::KeyCells::any || other->count == detail::KeyCells::any;
  // Trimming spares the TABs between fields, so there the number changes the hashes.
  if (one->fields() == other->fields() || (one_takes_any && !matching.trim)) return "";
  return fmt::format("the number of fields in a key ({} and {})", one->fields(), other->fields());
}

KeyOrigin FilterInternals::merged(KeyOrigin one, KeyOrigin other) {
  return !other || (one && one->count == detail::KeyCells::any) ? one : other;
}

std::string FilterInternals::mismatch(const Filter& filter, KeyType type, TextMatching matching,
                                      const FilterShape& shape) {
  std::string differences;
  const auto compare = [&](std::string_view what, auto ours, auto theirs) {
    if (ours != theirs)
      differences += fmt::format("{}{} ({} and {})", differences.empty() ? "" : ", ", what, ours, theirs);
  };
  compare("kind", name_of(filter.shape_.kind), name_of(shape.kind));
  compare("key type", name_of(filter.type_), name_of(type));
  compare("--trim", filter.matching_.trim, matching.trim);
  compare("--ignore-case", filter.matching_.ignore_case, matching.ignore_case);
  compare("size in bits", filter.shape_.bits, shape.bits);
  compare("hashes", filter.shape_.hashes(), shape.hashes());
  return differences;
}

void FilterInternals::merge_words(Filter& filter, std::size_t offset, std::span<const std::uint64_t> other) {
  for_each_part(other.size(), parallel_words, [&](std::size_t begin, std::size_t end) {
    std::uint64_t* const ours = words(filter).data() + offset + begin;
    if (filter.shape_.kind == FilterKind::counting) {
      active_kernels().filters.add_counters(ours, other.data() + begin, end - begin);
    } else {
      active_kernels().words.combine(kernels::WordOp::either, ours, other.data() + begin, end - begin, ours);
    }
  });
}

void FilterInternals::loosen_promise(Filter& filter, std::uint64_t capacity, double rate) noexcept {
  FilterShape& shape = filter.shape_;
  if (std::pair(rate, capacity) <= std::pair(shape.rate, shape.capacity)) return;
  shape.capacity = capacity;
  shape.rate = rate;
}

FilterFill FilterInternals::require_room(const Filter& filter, std::optional<double> most_keys) {
  const FilterFill fill = filter.fill();
  if (!fill.overfull) return fill;
  const auto estimate = static_cast<double>(fill.estimated_keys);
  const bool saturated = fill.present_rate > 0.8;
  const double likely_most = (estimate * 1.01) + (4 * std::sqrt(estimate));
  const std::uint64_t needed = rounded_up(saturated ? most_keys.value_or(estimate)
                                                    : std::min(likely_most, most_keys.value_or(likely_most)));
  throw LimitExceeded(fmt::format("the filter would be overfull, with a false-positive rate of {:.2g} where "
                                  "it promises {:.2g} for {} keys; "
                                  "these keys need a new filter with a capacity (-n) of {}{}",
                                  fill.present_rate, filter.shape_.rate, filter.shape_.capacity,
                                  saturated && !most_keys ? "more than " : "", needed),
                      needed);
}

}  // namespace bitsieve
