// Reads stored sets a piece at a time: in order as far as finding the pieces goes, and the rest in parallel.
#pragma once

#include <vector>

#include "bitsieve/input.hpp"
#include "engine/formats/roaring.hpp"
#include "engine/io/compression.hpp"
#include "engine/io/exact_reader.hpp"

namespace bitsieve {

struct StoredPiece {
  ExactReader::Stretch stretch;
  /// Empty for bare values.
  std::vector<roaring::Container> containers;
  std::uint64_t values = 0;
};

/// Every length is checked before it is used. Faults are thrown as StreamFault.
class StoredReader {
 public:
  /// A piece stands for about `piece_bytes`, read or decoded.
  StoredReader(const Input& input, SetFormat format, std::size_t piece_bytes, const ReadWatch& watch);

  /// False at the end.
  bool next(StoredPiece& piece);
  /// Call it before decoding. May be called for many pieces at once.
  void complete(StoredPiece& piece) const { bytes_.complete(piece.stretch); }

  [[nodiscard]] std::uint64_t bytes_consumed() const { return bytes_.bytes_consumed(); }

 private:
  template <class Number>
  Number read_number();
  void read_fully(std::span<char> out);
  /// False if the file has no more 32-bit streams.
  bool open_stream();
  void read_stream_header();
  /// Adds containers of the present stream while their sizes are known and the piece has room.
  void add_containers(StoredPiece& piece, std::size_t& weight);
  void append_fully(std::size_t count, StoredPiece& piece);

  ExactReader bytes_;
  SetFormat format_;
  std::size_t piece_bytes_;

  std::optional<std::uint64_t> streams_left_;
  std::optional<std::uint64_t> bucket_;
  // The present stream.
  std::vector<char> header_;
  const char* run_flags_ = nullptr;
  const char* descriptors_ = nullptr;
  const char* offsets_ = nullptr;
  std::size_t containers_ = 0;
  std::size_t next_container_ = 0;
  std::uint64_t position_ = 0;
};

/// Throws DamagedFile for a StreamFault from `body`.
void naming_damage(const Input& input, SetFormat format, const std::function<void()>& body);

}  // namespace bitsieve
