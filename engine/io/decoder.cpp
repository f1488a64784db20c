#include "engine/io/decoder.hpp"

#include <iconv.h>

#include <cerrno>
#include <utility>
#include <vector>

#include "bitsieve/error.hpp"

namespace bitsieve {
namespace {

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

/// Null on failure, for which iconv gives no true cause.
Converter open_converter(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  return {reinterpret_cast<std::intptr_t>(converter) == -1 ? nullptr : converter, iconv_close};
}

class Decoder final : public ByteSource {
 public:
  Decoder(std::unique_ptr<ByteSource> source, const std::string& encoding)
      : source_(std::move(source)), encoding_(encoding), converter_(open_converter(encoding)) {
    if (converter_) return;
    throw StreamFault("the system cannot load its converter for " + printable(encoding) +
                      "; raise `ulimit -n`, or install the gconv modules");
  }

  [[nodiscard]] std::uint64_t bytes_consumed() const override { return source_->bytes_consumed(); }

 private:
  std::optional<std::size_t> read_next(std::span<char> out) override {
    const bool more = refill();
    char* from = encoded_.data() + begin_;
    std::size_t unread = end_ - begin_;
    char* to = out.data();
    std::size_t room = out.size();
    // With no input left, a null `from` brings out a last character that the converter was holding back.
    const bool failed =
        iconv(converter_.get(), more || unread > 0 ? &from : nullptr, &unread, &to, &room) == SIZE_MAX;
    const int error = errno;
    begin_ = end_ - unread;
    if (room < out.size()) return out.size() - room;
    if (failed && (error == EILSEQ || !more)) {
      throw StreamFault("the text is not valid " + printable(encoding_) +
                        "; mend the file, or name its true encoding with --encoding");
    }
    return more ? std::optional<std::size_t>(0) : std::nullopt;
  }

  /// Reads on if at most part of a character is left. False once the source has ended.
  bool refill() {
    constexpr std::size_t longest_character = 16;
    if (end_ - begin_ >= longest_character) return true;
    std::char_traits<char>::move(encoded_.data(), encoded_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    const std::optional<std::size_t> count = source_->read(std::span(encoded_).subspan(end_));
    end_ += count.value_or(0);
    return count.has_value();
  }

  std::unique_ptr<ByteSource> source_;
  std::string encoding_;
  Converter converter_;
  std::vector<char> encoded_ = std::vector<char>(std::size_t{256} << 10);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

void require_known_encoding(const std::string& encoding) {
  if (!open_converter(encoding))
    throw BadArgument("unknown encoding '" + printable(encoding) + "'; `iconv -l` lists the names");
}

std::unique_ptr<ByteSource> decode(std::unique_ptr<ByteSource> source, const std::string& encoding) {
  return std::make_unique<Decoder>(std::move(source), encoding);
}

}  // namespace bitsieve
