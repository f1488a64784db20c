#include "engine/formats/filter_file.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <vector>

#include "bitsieve/error.hpp"
#include "engine/formats/parquet_header.hpp"
#include "engine/io/compression.hpp"
#include "engine/structures/filter_internals.hpp"
#include "engine/structures/filter_layout.hpp"
#include "engine/support/unaligned.hpp"

namespace bitsieve {
namespace {

constexpr std::uint32_t format_version = 1;
constexpr std::uint16_t trim_flag = 1;
constexpr std::uint16_t ignore_case_flag = 2;
constexpr std::uint16_t whole_rows_flag = 4;
/// Small enough to be checksummed while it is still in the cache.
constexpr std::size_t piece_words = std::size_t{32} << 10;

struct Header {
  std::array<char, 8> magic;
  std::uint32_t version;
  FilterKind kind;
  KeyType type;
  std::uint16_t flags;
  std::uint16_t probes;
  std::uint16_t delimiter;
  std::uint32_t further_cells;
  std::uint64_t bits;
  std::uint64_t capacity;
  double rate;
  std::uint64_t words_checksum;
  std::uint64_t checksum;

  [[nodiscard]] std::uint64_t right_checksum() const { return XXH3_64bits(this, offsetof(Header, checksum)); }
  /// Wraps round to KeyCells::any.
  [[nodiscard]] std::uint32_t cells() const { return further_cells + 1; }
  [[nodiscard]] bool has_possible_keys() const {
    if (type != KeyType::text && (flags != 0 || further_cells != 0)) return false;
    return (flags & whole_rows_flag) != 0 ? cells() > 1 && delimiter <= UINT8_MAX : delimiter == 0;
  }
};
static_assert(sizeof(Header) == 64 && std::endian::native == std::endian::little);

}  // namespace

template <class Body>
auto FilterReader::naming_faults(const Body& body) const try {
  return body();
} catch (const StreamFault& fault) {
  throw DamagedFile(fmt::format("{}: {}", printable(name_), fault.what()));
}

std::unique_ptr<ByteSource> FilterReader::open(const Input& input) const {
  inspect(input);
  const ReadWatch watch{.waiting = waiting_,
                        .window = [held = window_](std::uint64_t window, std::uint64_t) { *held = window; }};
  return naming_faults([&] { return decompressed(open_bytes(input), watch); });
}

std::size_t FilterReader::read_bytes(std::span<char> out) {
  waiting_();
  return naming_faults([&] { return bytes_.read(out); });
}

std::uint64_t FilterReader::bytes_needed() const {
  return shape_.bytes() + (*window_ > codec_bytes ? std::min(*window_, shape_.bytes()) : 0);
}

FilterReader::FilterReader(const Input& input, KeyType type, TextMatching matching,
                           std::function<void()> waiting)
    : name_(input.name),
      waiting_(std::move(waiting)),
      bytes_(open(input), waiting_),
      type_(type),
      matching_(matching) {
  if (naming_faults([&] { return bytes_.peek(); }).starts_with(filter_magic.front()))
    throw DamagedFile(printable(name_) + " is one of bitsieve's own filters; leave out --kind parquet");
  const auto next_byte = [this] {
    char byte = 0;
    if (read_bytes({&byte, 1}) == 0) refuse("it is cut short");
    return static_cast<std::uint8_t>(byte);
  };
  try {
    shape_ = {
        .kind = FilterKind::parquet, .bits = 8 * read_parquet_header(next_byte), .probes = 1, .rate = 1};
  } catch (const StreamFault& fault) {
    refuse(fault.what());
  }
}

FilterReader::FilterReader(const Input& input, std::function<void()> waiting)
    : name_(input.name), waiting_(std::move(waiting)), bytes_(open(input), waiting_) {
  Header header{};
  const std::size_t size = read_bytes(room_in(std::span(&header, 1)));
  if (std::string_view(header.magic.data(), header.magic.size()) != filter_magic) {
    throw DamagedFile(fmt::format("{} is not a filter file; {}", printable(name_),
                                  header.magic[0] == parquet_header_opening
                                      ? "if it is Parquet's, only `bloom check --kind parquet` reads it"
                                      : "`bitsieve bloom build` makes one from keys"));
  }
  if (size < sizeof header) refuse("it is cut short");
  if (header.checksum != header.right_checksum()) refuse("its header fails its checksum");
  if (header.version != format_version || header.flags >= 2 * whole_rows_flag ||
      header.kind > FilterKind::counting || header.type > KeyType::floating) {
    throw DamagedFile(printable(name_) +
                      " was written by a later release of bitsieve, which is needed to read it");
  }
  type_ = header.type;
  cells_ = {.count = header.cells()};
  if ((header.flags & whole_rows_flag) != 0) cells_.delimiter = static_cast<char>(header.delimiter);
  matching_ = {.trim = (header.flags & trim_flag) != 0,
               .ignore_case = (header.flags & ignore_case_flag) != 0};
  shape_ = {.kind = header.kind,
            .bits = header.bits,
            .probes = header.probes,
            .capacity = header.capacity,
            .rate = header.rate};
  checksum_ = header.words_checksum;
  if (!is_valid(shape_) || !header.has_possible_keys()) refuse("its header describes no possible filter");
}

template <class Place, class Take>
void FilterReader::read_words(Place place, Take take) {
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  const std::size_t words = shape_.bytes() / sizeof(std::uint64_t);
  std::uint64_t last_word = 0;
  for (std::size_t offset = 0; offset < words; offset += piece_words) {
    const std::span<std::uint64_t> piece = place(offset, std::min(piece_words, words - offset));
    if (read_bytes(room_in(piece)) < piece.size_bytes()) refuse("it is cut short");
    XXH3_64bits_update(&state, piece.data(), piece.size_bytes());
    last_word = piece.back();
    take(offset, piece);
  }
  char extra = 0;
  if (read_bytes({&extra, 1}) != 0) refuse("other bytes follow it");
  if (checksum_ && XXH3_64bits_digest(&state) != checksum_) refuse("its bits fail their checksum");
  if (shape_.bits % 64 != 0 && last_word >> (shape_.bits % 64) != 0) refuse("it has bits past its end");
}

Filter FilterReader::read() {
  Filter filter(type_, shape_, matching_);
  FilterInternals::set_origin(filter, cells_);
  read_words([&](std::size_t offset,
                 std::size_t count) { return FilterInternals::words(filter).subspan(offset, count); },
             [](std::size_t, auto) {});
  return filter;
}

KeyOrigin FilterReader::merge_into(Filter& filter) {
  bool has_keys = false;
  std::vector<std::uint64_t> buffer(piece_words);
  read_words([&](std::size_t, std::size_t count) { return std::span(buffer).first(count); },
             [&](std::size_t offset, std::span<const std::uint64_t> piece) {
               FilterInternals::merge_words(filter, offset, piece);
               has_keys = has_keys || std::ranges::any_of(piece, std::identity());
             });
  FilterInternals::loosen_promise(filter, shape_.capacity, shape_.rate);
  return has_keys ? KeyOrigin(cells_) : std::nullopt;
}

void FilterReader::refuse(std::string_view cause) const {
  throw DamagedFile(
      fmt::format("{}: the filter is damaged: {}; restore it, or build it again", printable(name_), cause));
}

void write_filter(const Filter& filter, Writer& writer) {
  const FilterShape& shape = filter.shape();
  const std::string_view bytes = contents_of(FilterInternals::bits(filter).words());
  const detail::KeyCells cells = FilterInternals::origin(filter).value_or(detail::KeyCells{});
  Header header{.magic = {},
                .version = format_version,
                .kind = shape.kind,
                .type = filter.key_type(),
                .flags = static_cast<std::uint16_t>((filter.matching().trim ? trim_flag : 0) |
                                                    (filter.matching().ignore_case ? ignore_case_flag : 0) |
                                                    (cells.delimiter ? whole_rows_flag : 0)),
                .probes = static_cast<std::uint16_t>(shape.probes),
                .delimiter = static_cast<unsigned char>(cells.delimiter.value_or(0)),
                .further_cells = cells.count - 1,
                .bits = shape.bits,
                .capacity = shape.capacity,
                .rate = shape.rate,
                .words_checksum = XXH3_64bits(bytes.data(), bytes.size()),
                .checksum = 0};
  filter_magic.copy(header.magic.data(), header.magic.size());
  header.checksum = header.right_checksum();
  writer.write(shape.kind == FilterKind::parquet ? parquet_header(bytes.size())
                                                 : std::string(bytes_of(header)));
  // In steps, so that the disk starts on the first while the rest are copied.
  constexpr std::size_t step = std::size_t{4} << 20;
  for (std::size_t from = 0; from < bytes.size(); from += step) writer.write(bytes.substr(from, step));
}

Filter Filter::load(const Input& input) { return FilterReader(input).read(); }

Filter Filter::load_parquet(const Input& input, KeyType type, TextMatching matching) {
  return FilterReader(input, type, matching).read();
}

void Filter::save(const Output& output) const {
  FilterInternals::require_room(*this);
  Writer writer(output);
  write_filter(*this, writer);
  writer.commit();
}

}  // namespace bitsieve
