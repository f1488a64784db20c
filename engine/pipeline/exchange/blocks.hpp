// The blocks of distinct keys that go from map() to reduce().
#pragma once

#include <vector>

#include "bitsieve/output.hpp"
#include "engine/io/exact_reader.hpp"
#include "engine/support/short_numbers.hpp"

namespace bitsieve::exchange {

/// What a job's records hold besides their keys.
struct RecordForm {
  /// The key's number of rows.
  bool weighted = false;
  /// For text, its place in the order of first appearance.
  bool placed = false;
};

/// Numbers follow as steps from the last, ascending; text as sizes and bytes.
struct BlockHeader {
  std::uint32_t partition;
  /// Of all that follows this member.
  std::uint32_t rest_bytes;
  std::uint32_t input;
  std::uint32_t negative;
};

/// Takes each key once, in the order of a job's results. For one thread at a time.
class BlockWriter {
 public:
  /// The most that the unfinished blocks take.
  static constexpr std::size_t buffer_bytes = std::size_t{16} << 20;

  BlockWriter(const Output& output, std::uint32_t partitions, RecordForm form, std::size_t input,
              std::uint64_t first_place);

  void add_number(std::uint64_t value, bool negative, std::uint64_t rows);
  /// Slack follows `key`.
  void add_text(std::string_view key, std::uint64_t rows);
  void finish();

 private:
  struct OpenBlock {
    Bytes bytes;
    /// The last value or place.
    std::uint64_t last = 0;
  };

  /// The partition's block, with room for a record that has so many bytes of text.
  OpenBlock& block_with_room(std::uint32_t partition, std::size_t text_bytes);
  /// `tail` belongs to its last record.
  void write(std::uint32_t partition, std::string_view tail = {});
  void write_all();

  Writer writer_;
  std::vector<OpenBlock> blocks_;
  std::size_t block_bytes_;
  RecordForm form_;
  std::uint32_t input_;
  std::uint64_t place_;
  bool negative_ = false;
};

/// Throws DamagedFile unless the blocks are whole, and end as they should.
class BlockReader {
 public:
  struct Record {
    /// A number, or a text's place.
    std::uint64_t value = 0;
    std::uint64_t rows = 1;
    std::string_view text{};
  };

  BlockReader(const Input& blocks, RecordForm form, std::size_t inputs, std::function<void()> waiting);

  [[nodiscard]] bool done() const { return next_.rest_bytes == 0; }
  /// Of the next block.
  [[nodiscard]] std::size_t input() const { return next_.input; }
  [[nodiscard]] bool negative() const { return next_.negative != 0; }

  /// Reads the next block into `bytes`, and calls visit(record) for each of its keys.
  template <class Visit>
  void read(Bytes& bytes, bool is_text, const Visit& visit) {
    Record record;
    for (std::string_view rest = read_payload(bytes); !rest.empty(); visit(record)) {
      if (!is_text || form_.placed) record.value += next_number(rest);
      if (form_.weighted) record.rows = next_number(rest);
      if (!is_text) continue;
      const std::uint64_t size = next_number(rest);
      require(size <= rest.size());
      record.text = rest.substr(0, size);
      rest.remove_prefix(size);
    }
  }

 private:
  static void require(bool condition) {
    if (!condition) refuse();
  }
  [[noreturn]] static void refuse();

  static std::uint64_t next_number(std::string_view& rest) {
    const std::optional<std::uint64_t> number = take_number([&] {
      require(rest.size() >= 2);
      return load<std::uint16_t>(&std::exchange(rest, rest.substr(2)).front());
    });
    if (!number) refuse();
    return *number;
  }

  std::string_view read_payload(Bytes& bytes);
  void read_header();

  ExactReader bytes_;
  RecordForm form_;
  std::size_t inputs_;
  BlockHeader next_{};
};

}  // namespace bitsieve::exchange
