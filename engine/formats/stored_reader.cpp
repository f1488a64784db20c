#include "engine/formats/stored_reader.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"
#include "engine/io/file_names.hpp"

namespace bitsieve {
namespace {

/// A stored set may begin with any bytes, so only its name says whether it is compressed.
std::unique_ptr<ByteSource> open_stored(const Input& input, const ReadWatch& watch) {
  const std::optional<Compression> compression = compression_named(input);
  return compression ? decompressed(open_bytes(input), *compression, watch) : open_bytes(input);
}

}  // namespace

void naming_damage(const Input& input, SetFormat format, const std::function<void()>& body) {
  try {
    body();
  } catch (const StreamFault& fault) {
    throw DamagedFile(
        fmt::format("{} is no whole {} file: {}; if it has another format, name that with --from; if it is "
                    "compressed, its name must say so",
                    printable(input.name), name_of(format), fault.what()));
  }
}

StoredReader::StoredReader(const Input& input, SetFormat format, std::size_t piece_bytes,
                           const ReadWatch& watch)
    : bytes_(open_stored(input, watch), watch.waiting), format_(format), piece_bytes_(piece_bytes) {}

void StoredReader::read_fully(std::span<char> out) {
  require_intact(bytes_.read(out) == out.size(), "it is cut short");
}

void StoredReader::append_fully(std::size_t count, StoredPiece& piece) {
  require_intact(bytes_.append(count, piece.stretch) == count, "it is cut short");
}

template <class Number>
Number StoredReader::read_number() {
  Number number{};
  read_fully({reinterpret_cast<char*>(&number), sizeof number});
  return number;
}

bool StoredReader::next(StoredPiece& piece) {
  piece.stretch.clear();
  piece.containers.clear();
  piece.values = 0;
  if (format_ == SetFormat::u32 || format_ == SetFormat::u64) {
    const std::size_t width = format_ == SetFormat::u32 ? 4 : 8;
    const std::size_t bytes = bytes_.append(((piece_bytes_ / width) + 1) / 2 * 2 * width, piece.stretch);
    require_intact(bytes % width == 0, "it ends within a value");
    piece.values = bytes / width;
    return bytes > 0;
  }
  for (std::size_t weight = 0; weight < piece_bytes_ && !piece.stretch.deferred_offset;) {
    if (next_container_ < containers_) {
      add_containers(piece, weight);
    } else if (!open_stream()) {
      return !piece.containers.empty();
    } else {
      weight += sizeof(roaring::Container);  // Even endless empty buckets must let the caller look up.
    }
  }
  return true;
}

bool StoredReader::open_stream() {
  if (!streams_left_) {
    streams_left_ = bytes_.at_end() ? 0 : 1;
    if (streams_left_ == 1 && format_ == SetFormat::roaring64) streams_left_ = read_number<std::uint64_t>();
    require_intact(streams_left_ <= UINT32_MAX, "it claims too many buckets");
  }
  if (streams_left_ == 0) {
    require_intact(bytes_.at_end(), "other bytes follow the set");
    return false;
  }
  streams_left_ = streams_left_.value_or(0) - 1;
  const std::uint64_t bucket = format_ == SetFormat::roaring64 ? read_number<std::uint32_t>() : 0;
  require_intact(std::exchange(bucket_, bucket) < bucket, "its buckets do not rise");
  read_stream_header();
  return true;
}

void StoredReader::read_stream_header() {
  const auto opening = read_number<std::uint32_t>();
  const bool has_runs = static_cast<std::uint16_t>(opening) == roaring::opening_with_runs;
  require_intact(has_runs || opening == roaring::opening_without_runs,
                 "a set in it does not open as Roaring's do");
  containers_ = has_runs ? (opening >> 16) + 1 : read_number<std::uint32_t>();
  require_intact(containers_ <= roaring::max_containers, "it claims too many containers");
  const std::size_t flag_bytes = has_runs ? (containers_ + 7) / 8 : 0;
  const bool has_offsets = !has_runs || containers_ >= roaring::containers_for_offsets;
  header_.resize(flag_bytes + (containers_ * (has_offsets ? 8 : 4)));
  read_fully(header_);
  run_flags_ = has_runs ? header_.data() : nullptr;
  descriptors_ = header_.data() + flag_bytes;
  offsets_ = has_offsets ? descriptors_ + (4 * containers_) : nullptr;
  next_container_ = 0;
  position_ = (has_runs ? 4 : 8) + header_.size();
}

void StoredReader::add_containers(StoredPiece& piece, std::size_t& weight) {
  std::size_t unread = 0;
  for (; next_container_ < containers_ && weight < piece_bytes_; ++next_container_) {
    const std::size_t i = next_container_;
    const auto key = load<std::uint16_t>(descriptors_, 2 * i);
    const std::uint32_t values = load<std::uint16_t>(descriptors_, (2 * i) + 1) + 1U;
    require_intact(i == 0 || load<std::uint16_t>(descriptors_, 2 * (i - 1)) < key,
                   "its containers do not rise");
    require_intact(offsets_ == nullptr || load<std::uint32_t>(offsets_, i) == position_,
                   "an offset in it is wrong");
    const bool has_runs = run_flags_ != nullptr && ((run_flags_[i / 8] >> (i % 8)) & 1) != 0;
    std::uint32_t bytes = roaring::bytes_without_runs(values);
    if (has_runs && offsets_ != nullptr && i + 1 < containers_) {
      bytes = load<std::uint32_t>(offsets_, i + 1) - load<std::uint32_t>(offsets_, i);
      require_intact(bytes >= roaring::bytes_of_runs(1) && bytes <= roaring::bytes_of_runs(values),
                     "an offset in it is wrong");
    } else if (has_runs) {  // Only its own first bytes tell its size.
      if (unread > 0) break;
      const auto runs = read_number<std::uint16_t>();
      append_value(runs, piece.stretch.bytes);
      bytes = roaring::bytes_of_runs(runs);
      unread -= sizeof runs;
    }
    piece.containers.push_back({.base = (bucket_.value_or(0) << 32) | (std::uint64_t{key} << 16),
                                .values = values,
                                .has_runs = has_runs,
                                .bytes = bytes});
    piece.values += values;
    position_ += bytes;
    unread += bytes;
    weight += std::max(bytes, roaring::bytes_without_runs(values)) + 8;
  }
  append_fully(unread, piece);
}

}  // namespace bitsieve
