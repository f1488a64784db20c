#include "engine/io/codec.hpp"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <array>
#include <new>
#include <utility>

namespace bitsieve {
namespace {

using Flow = Codec::Flow;
using Outcome = Codec::Outcome;

enum class Direction : std::uint8_t { decode, encode };

void require_memory(bool had_enough) {
  if (!had_enough) throw std::bad_alloc();
}

/// zlib, bzip2 and xz name their streams' fields alike.
template <class Stream, class Call>
auto pump(Stream& stream, Flow& flow, Call call) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(flow.in.data()));
  stream.avail_in = static_cast<decltype(stream.avail_in)>(flow.in.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(flow.out.data());
  stream.avail_out = static_cast<decltype(stream.avail_out)>(flow.out.size());
  const auto status = call();
  flow = {.in = flow.in.substr(flow.in.size() - stream.avail_in), .out = flow.out.last(stream.avail_out)};
  return status;
}

class Gzip final : public Codec {
 public:
  explicit Gzip(Direction direction) : encodes_(direction == Direction::encode) {
    constexpr int with_gzip_header = 16 + MAX_WBITS;
    require_memory((encodes_ ? deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, with_gzip_header, 8,
                                            Z_DEFAULT_STRATEGY)
                             : inflateInit2(&stream_, with_gzip_header)) == Z_OK);
  }
  ~Gzip() override { encodes_ ? deflateEnd(&stream_) : inflateEnd(&stream_); }

  Outcome step(Flow& flow, bool last) override {
    const int status = pump(stream_, flow, [&] {
      return encodes_ ? deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH) : inflate(&stream_, Z_NO_FLUSH);
    });
    require_memory(status != Z_MEM_ERROR);
    if (status != Z_STREAM_END)
      return status == Z_OK || status == Z_BUF_ERROR ? Outcome::going : Outcome::failed;
    if (!encodes_) inflateReset(&stream_);
    return Outcome::stream_ended;
  }

 private:
  bool encodes_;
  z_stream stream_{};
};

class Bzip2 final : public Codec {
 public:
  explicit Bzip2(Direction direction) : encodes_(direction == Direction::encode) { begin(); }
  ~Bzip2() override { end(); }

  Outcome step(Flow& flow, bool last) override {
    const int status = pump(stream_, flow, [&] {
      return encodes_ ? BZ2_bzCompress(&stream_, last ? BZ_FINISH : BZ_RUN) : BZ2_bzDecompress(&stream_);
    });
    require_memory(status != BZ_MEM_ERROR);
    if (status != BZ_STREAM_END) return status >= 0 ? Outcome::going : Outcome::failed;
    end();
    begin();
    return Outcome::stream_ended;
  }

 private:
  void begin() {
    require_memory(
        (encodes_ ? BZ2_bzCompressInit(&stream_, 9, 0, 0) : BZ2_bzDecompressInit(&stream_, 0, 0)) == BZ_OK);
  }
  void end() { encodes_ ? BZ2_bzCompressEnd(&stream_) : BZ2_bzDecompressEnd(&stream_); }

  bool encodes_;
  bz_stream stream_{};
};

class Xz final : public Codec {
 public:
  explicit Xz(Direction direction) {
    constexpr std::uint32_t preset = 1;  // The usual 6 takes 94 MiB.
    require_memory((direction == Direction::encode
                        ? lzma_easy_encoder(&stream_, preset, LZMA_CHECK_CRC64)
                        : lzma_stream_decoder(&stream_, UINT64_MAX, LZMA_CONCATENATED)) == LZMA_OK);
  }
  ~Xz() override { lzma_end(&stream_); }

  Outcome step(Flow& flow, bool last) override {
    const lzma_ret status =
        pump(stream_, flow, [&] { return lzma_code(&stream_, last ? LZMA_FINISH : LZMA_RUN); });
    require_memory(status != LZMA_MEM_ERROR);
    if (status == LZMA_STREAM_END) return Outcome::stream_ended;
    return status == LZMA_OK || status == LZMA_BUF_ERROR ? Outcome::going : Outcome::failed;
  }
  [[nodiscard]] std::uint64_t window_bytes() const override { return lzma_memusage(&stream_); }

 private:
  lzma_stream stream_{};
};

/// `call` returns 0 once a frame is complete.
template <class Call>
Outcome pump_zstd(Flow& flow, Call call) {
  ZSTD_inBuffer in{.src = flow.in.data(), .size = flow.in.size(), .pos = 0};
  ZSTD_outBuffer out{.dst = flow.out.data(), .size = flow.out.size(), .pos = 0};
  const std::size_t left = call(out, in);
  flow = {.in = flow.in.substr(in.pos), .out = flow.out.subspan(out.pos)};
  require_memory(ZSTD_getErrorCode(left) != ZSTD_error_memory_allocation);
  if (ZSTD_isError(left) != 0) return Outcome::failed;
  return left == 0 ? Outcome::stream_ended : Outcome::going;
}

class ZstdDecoder final : public Codec {
 public:
  ZstdDecoder() {
    require_memory(context_ != nullptr);
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  Outcome step(Flow& flow, bool /*last*/) override {
    return pump_zstd(flow,
                     [&](auto& out, auto& in) { return ZSTD_decompressStream(context_.get(), &out, &in); });
  }
  [[nodiscard]] std::uint64_t window_bytes() const override { return ZSTD_sizeof_DCtx(context_.get()); }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class ZstdEncoder final : public Codec {
 public:
  ZstdEncoder() {
    require_memory(context_ != nullptr);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  Outcome step(Flow& flow, bool last) override {
    return pump_zstd(flow, [&](auto& out, auto& in) {
      const std::size_t left =
          ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
      return left == 0 && !last ? 1 : left;
    });
  }

 private:
  std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

std::unique_ptr<Codec> make_codec(Compression compression, Direction direction) {
  switch (compression) {
    case Compression::gzip: return std::make_unique<Gzip>(direction);
    case Compression::xz: return std::make_unique<Xz>(direction);
    case Compression::bzip2: return std::make_unique<Bzip2>(direction);
    case Compression::zstd: break;
  }
  if (direction == Direction::encode) return std::make_unique<ZstdEncoder>();
  return std::make_unique<ZstdDecoder>();
}

}  // namespace

std::string_view name_of(Compression compression) {
  return std::array{"gzip", "zstd", "xz", "bzip2"}[std::to_underlying(compression)];
}

std::unique_ptr<Codec> make_decoder(Compression compression) {
  return make_codec(compression, Direction::decode);
}
std::unique_ptr<Codec> make_encoder(Compression compression) {
  return make_codec(compression, Direction::encode);
}

}  // namespace bitsieve
