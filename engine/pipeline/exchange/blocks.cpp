#include "engine/pipeline/exchange/blocks.hpp"

#include <algorithm>

#include "bitsieve/error.hpp"
#include "engine/formats/line_dialect.hpp"
#include "engine/structures/key_hashing.hpp"
#include "kernels/mixing.hpp"

namespace bitsieve::exchange {
namespace {

constexpr std::size_t frame_bytes = offsetof(BlockHeader, input);
constexpr std::size_t max_numbers_bytes = 3 * max_number_bytes;
/// Small enough for the sifter to take as one batch under the lowest cap.
constexpr std::size_t max_block_bytes = std::size_t{64} << 10;

}  // namespace

BlockWriter::BlockWriter(const Output& output, std::uint32_t partitions, RecordForm form, std::size_t input,
                         std::uint64_t first_place)
    : writer_(output),
      blocks_(partitions),
      block_bytes_(std::min(std::bit_floor(buffer_bytes / partitions), max_block_bytes) - text_slack),
      form_(form),
      input_(static_cast<std::uint32_t>(input)),
      place_(first_place) {}

BlockWriter::OpenBlock& BlockWriter::block_with_room(std::uint32_t partition, std::size_t text_bytes) {
  OpenBlock& block = blocks_[partition];
  if (block.bytes.size() + max_numbers_bytes + text_bytes > block_bytes_) write(partition);
  if (block.bytes.empty()) block.bytes.resize(sizeof(BlockHeader));
  return block;
}

void BlockWriter::add_number(std::uint64_t value, bool negative, std::uint64_t rows) {
  if (negative != negative_) write_all();
  negative_ = negative;
  // Neighbours stay together, which keeps the steps between them short.
  const auto partition =
      static_cast<std::uint32_t>(kernels::reduced(kernels::mixed(value >> 16), blocks_.size()));
  OpenBlock& block = block_with_room(partition, 0);
  char* out = put_number(value - std::exchange(block.last, value), block.bytes.room(max_numbers_bytes));
  if (form_.weighted) out = put_number(rows, out);
  block.bytes.grow_to(out);
}

void BlockWriter::add_text(std::string_view key, std::uint64_t rows) {
  // The tables' hash has a seed for each process, and this must be the same on every machine.
  const auto partition = static_cast<std::uint32_t>(kernels::reduced(parquet_hash(key), blocks_.size()));
  OpenBlock& block = block_with_room(partition, key.size());
  const bool fits = block.bytes.size() + max_numbers_bytes + key.size() <= block_bytes_;
  char* out = block.bytes.room(max_numbers_bytes + (fits ? key.size() : 0));
  if (form_.placed) out = put_number(place_ - std::exchange(block.last, place_), out);
  ++place_;
  if (form_.weighted) out = put_number(rows, out);
  out = put_number(key.size(), out);
  block.bytes.grow_to(fits ? copy_with_slack(key, out) : out);
  if (!fits) write(partition, key);
}

void BlockWriter::write(std::uint32_t partition, std::string_view tail) {
  OpenBlock& block = blocks_[partition];
  if (block.bytes.empty()) return;
  const BlockHeader header{
      .partition = partition,
      .rest_bytes = static_cast<std::uint32_t>(block.bytes.size() + tail.size() - frame_bytes),
      .input = input_,
      .negative = negative_ ? 1U : 0U};
  std::memcpy(block.bytes.data(), &header, sizeof header);
  writer_.write(view_of(block.bytes));
  writer_.write(tail);
  block.bytes.clear();
  block.last = 0;
}

void BlockWriter::write_all() {
  for (std::uint32_t partition = 0; partition < blocks_.size(); ++partition) write(partition);
}

void BlockWriter::finish() {
  write_all();
  writer_.commit();
}

BlockReader::BlockReader(const Input& blocks, RecordForm form, std::size_t inputs,
                         std::function<void()> waiting)
    : bytes_(open_bytes(blocks), std::move(waiting)), form_(form), inputs_(inputs) {
  read_header();
}

void BlockReader::refuse() {
  throw DamagedFile("the blocks of a partition are cut short, damaged or out of order");
}

// Without the closing zeros, a task that dies while it feeds us would leave a part that seems whole.
void BlockReader::read_header() {
  const std::span header(reinterpret_cast<char*>(&next_), sizeof next_);
  const std::uint32_t last_input = next_.input;
  require(bytes_.read(header.first(frame_bytes)) == frame_bytes);
  if (done()) return;
  require(bytes_.read(header.subspan(frame_bytes)) == sizeof next_ - frame_bytes);
  require(next_.rest_bytes > sizeof next_ - frame_bytes && next_.rest_bytes < 2 * max_row_bytes &&
          next_.input >= last_input && next_.input < inputs_);
}

std::string_view BlockReader::read_payload(Bytes& bytes) {
  const std::size_t size = next_.rest_bytes + frame_bytes - sizeof next_;
  require(bytes_.read({bytes.resize(size), size}) == size);
  read_header();
  return view_of(bytes);
}

}  // namespace bitsieve::exchange
