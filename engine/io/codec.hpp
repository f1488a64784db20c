// The four compression libraries behind one interface.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace bitsieve {

enum class Compression : std::uint8_t { gzip, zstd, xz, bzip2 };

std::string_view name_of(Compression compression);

class Codec {
 public:
  struct Flow {
    std::string_view in;
    std::span<char> out;
  };
  enum class Outcome : std::uint8_t { going, stream_ended, failed };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  /// Moves both ends of the flow on. `last` says that no more input will come. A decoder whose stream has
  /// ended is ready for another.
  virtual Outcome step(Flow& flow, bool last) = 0;
  /// The memory that a decoder has set aside, where the stream chooses that.
  [[nodiscard]] virtual std::uint64_t window_bytes() const { return 0; }
};

/// The most that an encoder takes, or a decoder whose stream was made with the usual settings.
inline constexpr std::size_t codec_bytes = std::size_t{10} << 20;

std::unique_ptr<Codec> make_decoder(Compression compression);
std::unique_ptr<Codec> make_encoder(Compression compression);

}  // namespace bitsieve
