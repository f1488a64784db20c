// Compressed inputs, known by their first bytes, and compressed outputs.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/io/byte_source.hpp"
#include "engine/io/codec.hpp"

namespace bitsieve {

/// What a job wants to hear of while an input is opened and read. Either may throw.
struct ReadWatch {
  /// Called now and then while a pipe is idle.
  std::function<void()> waiting = [] {};
  /// Called with a decoder's window, and the bytes that have gone through it.
  std::function<void(std::uint64_t window, std::uint64_t decoded)> window = [](auto, auto) {};
};

/// The source itself if it is not compressed. Damage shows as a StreamFault, here or on reading.
std::unique_ptr<ByteSource> decompressed(std::unique_ptr<ByteSource> source, const ReadWatch& watch);

std::unique_ptr<ByteSource> decompressed(std::unique_ptr<ByteSource> source, Compression compression,
                                         const ReadWatch& watch);

/// Makes one stream, whose bytes do not depend on how its input was split between calls.
class Compressor {
 public:
  Compressor(Compression compression, std::function<void(std::string_view)> sink);

  void write(std::string_view bytes);
  void finish() { encode(true); }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{128} << 10;

  void encode(bool last);

  std::unique_ptr<Codec> codec_;
  std::function<void(std::string_view)> sink_;
  std::string piece_;
  std::vector<char> encoded_ = std::vector<char>(piece_bytes);
};

}  // namespace bitsieve
