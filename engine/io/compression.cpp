#include "engine/io/compression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bitsieve/error.hpp"

namespace bitsieve {
namespace {

using namespace std::string_view_literals;

using Marked = std::pair<std::string_view, Compression>;

constexpr std::array signatures{
    Marked{"\x1F\x8B\x08"sv, Compression::gzip},
    Marked{"\x28\xB5\x2F\xFD"sv, Compression::zstd},
    Marked{"\x50\x2A\x4D\x18"sv, Compression::zstd},  // The skippable frame that pzstd opens with.
    Marked{"\xFD\x37zXZ\0"sv, Compression::xz},
    Marked{"BZh?1AY&SY"sv, Compression::bzip2},
    Marked{"BZh?\x17\x72\x45\x38\x50\x90"sv, Compression::bzip2},  // An empty stream.
};

std::optional<Compression> compression_of(ByteSource& source, const ReadWatch& watch) {
  for (const auto& [signature, compression] : signatures) {
    if (source.opens_with(signature, watch.waiting)) return compression;
  }
  return std::nullopt;
}

class Decompressor final : public ByteSource {
 public:
  Decompressor(std::unique_ptr<ByteSource> source, Compression compression, ReadWatch watch)
      : source_(std::move(source)), compression_(compression), watch_(std::move(watch)) {}

  [[nodiscard]] std::uint64_t bytes_consumed() const override { return source_->bytes_consumed(); }

 private:
  std::optional<std::size_t> read_next(std::span<char> out) override {
    if (unread_.empty() && !source_ended_ && !filled_output_) {
      const std::optional<std::size_t> count = source_->read(packed_);
      if (count == 0) return 0;
      source_ended_ = !count;
      unread_ = {packed_.data(), count.value_or(0)};
    }
    if (unread_.empty() && between_streams_ && source_ended_) return std::nullopt;

    Codec::Flow flow{.in = unread_, .out = out};
    do {
      const Codec::Outcome outcome = codec_->step(flow, source_ended_);
      if (outcome == Codec::Outcome::failed) refuse("is damaged, or other bytes follow it");
      between_streams_ = outcome == Codec::Outcome::stream_ended;
    } while (!flow.in.empty() && !flow.out.empty());
    unread_ = flow.in;
    filled_output_ = flow.out.empty() && !between_streams_;

    const std::size_t count = out.size() - flow.out.size();
    if (count == 0 && source_ended_ && !between_streams_) refuse("is cut short");
    decoded_ += count;
    watch_.window(codec_->window_bytes(), decoded_);
    return count;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw StreamFault(
        fmt::format("the {} data {}; fetch or make the file again", name_of(compression_), cause));
  }

  std::unique_ptr<ByteSource> source_;
  Compression compression_;
  ReadWatch watch_;
  std::unique_ptr<Codec> codec_ = make_decoder(compression_);
  std::vector<char> packed_ = std::vector<char>(std::size_t{256} << 10);
  std::string_view unread_;
  std::uint64_t decoded_ = 0;
  bool source_ended_ = false;
  bool between_streams_ = false;
  bool filled_output_ = false;  // The codec may then hold more, which a pipe's reader is waiting for.
};

}  // namespace

std::unique_ptr<ByteSource> decompressed(std::unique_ptr<ByteSource> source, const ReadWatch& watch) {
  const std::optional<Compression> outer = compression_of(*source, watch);
  if (!outer) return source;
  source = std::make_unique<Decompressor>(std::move(source), *outer, watch);
  if (const std::optional<Compression> inner = compression_of(*source, watch)) {
    throw StreamFault(fmt::format("it is compressed twice, with {} inside {}; unpack it once",
                                  name_of(*inner), name_of(*outer)));
  }
  return source;
}

std::unique_ptr<ByteSource> decompressed(std::unique_ptr<ByteSource> source, Compression compression,
                                         const ReadWatch& watch) {
  return std::make_unique<Decompressor>(std::move(source), compression, watch);
}

Compressor::Compressor(Compression compression, std::function<void(std::string_view)> sink)
    : codec_(make_encoder(compression)), sink_(std::move(sink)) {}

void Compressor::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, piece_bytes - piece_.size());
    piece_ += part;
    bytes.remove_prefix(part.size());
    if (piece_.size() == piece_bytes) encode(false);
  }
}

void Compressor::encode(bool last) {
  Codec::Flow flow{.in = piece_, .out = {}};
  for (bool done = false; !done;) {
    flow.out = encoded_;
    const Codec::Outcome outcome = codec_->step(flow, last);
    if (outcome == Codec::Outcome::failed) throw Error("the compression library failed");
    sink_({encoded_.data(), encoded_.size() - flow.out.size()});
    done = last ? outcome == Codec::Outcome::stream_ended : flow.in.empty();
  }
  piece_.clear();
}

}  // namespace bitsieve
