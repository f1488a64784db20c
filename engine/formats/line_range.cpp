#include "engine/formats/line_range.hpp"

#include <vector>

namespace bitsieve {
namespace {

constexpr std::size_t range_piece_bytes = std::size_t{64} << 10;

class RangeSource final : public ByteSource {
 public:
  RangeSource(const Input& file, std::uint64_t begin, std::uint64_t end)
      : file_(open_bytes(file)), begin_(begin), at_(begin), end_(end) {}

  void read_reserved(std::uint64_t offset, std::span<char> out) const override {
    file_->read_reserved(offset, out);
  }
  [[nodiscard]] std::uint64_t bytes_consumed() const override { return at_ - begin_; }

 private:
  std::optional<std::size_t> read_next(std::span<char> out) override {
    if (at_ == end_) return std::nullopt;
    out = out.first(std::min(out.size(), end_ - at_));
    read_reserved(std::exchange(at_, at_ + out.size()), out);
    return out.size();
  }
  std::optional<std::uint64_t> reserve_next(std::size_t count) override {
    if (count > end_ - at_) return std::nullopt;
    return std::exchange(at_, at_ + count);
  }

  std::unique_ptr<ByteSource> file_;
  std::uint64_t begin_;
  std::uint64_t at_;
  std::uint64_t end_;
};

}  // namespace

std::unique_ptr<ByteSource> open_range(const Input& file, std::uint64_t begin, std::uint64_t end) {
  return std::make_unique<RangeSource>(file, begin, end);
}

std::uint64_t next_line_start(const Input& file, std::uint64_t offset, const LineDialect& lines) {
  const std::optional<struct stat> status = inspect(file);
  const auto size = static_cast<std::uint64_t>(status ? status->st_size : 0);
  if (offset == 0 || offset >= size) return std::min(offset, size);
  RangeSource rest(file, --offset, size);
  std::vector<char> piece(range_piece_bytes);
  while (const std::optional<std::size_t> count = rest.read(piece)) {
    const std::size_t end = std::string_view(piece.data(), *count).find(lines.line_end());
    if (end != std::string_view::npos) return offset + end + 1;
    offset += *count;
  }
  return size;
}

std::uint64_t count_lines_before(const Input& file, std::uint64_t offset, const LineDialect& lines) {
  RangeSource start(file, 0, offset);
  std::vector<char> piece(range_piece_bytes);
  std::uint64_t ends = 0;
  while (const std::optional<std::size_t> count = start.read(piece))
    ends += lines.count_lines({piece.data(), *count}, LoneCr::is_text);
  return ends;
}

}  // namespace bitsieve
