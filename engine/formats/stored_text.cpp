#include "engine/formats/stored_text.hpp"

#include "engine/formats/input_kinds.hpp"
#include "engine/formats/number_printer.hpp"
#include "engine/formats/stored_decoder.hpp"

namespace bitsieve {
namespace {

class StoredText final : public ByteSource, private ValueSink {
 public:
  StoredText(const Input& input, KeyType type, char line_end, const ReadWatch& watch)
      : input_(input),
        type_(type),
        reader_(input, input.format, piece_bytes, watch),
        printer_(type, Label::none, line_end) {}

  [[nodiscard]] std::uint64_t bytes_consumed() const override { return reader_.bytes_consumed(); }

 private:
  /// A dense piece grows 170-fold as text.
  static constexpr std::size_t piece_bytes = roaring::bitset_bytes;

  std::optional<std::size_t> read_next(std::span<char> out) override {
    std::size_t filled = 0;
    while (filled < out.size() && (!unread_.empty() || refill())) {
      if (unread_.empty()) return filled;
      const std::size_t count = unread_.copy(out.data() + filled, out.size() - filled);
      unread_.remove_prefix(count);
      filled += count;
    }
    return filled > 0 ? std::optional(filled) : std::nullopt;
  }

  bool refill() {
    bool more = false;
    text_.resize(1);  // The printer writes a byte before its place.
    naming_damage(input_, input_.format, [&] {
      more = reader_.next(piece_);
      reader_.complete(piece_);
      decode_piece(piece_, input_, input_.format, largest_key(type_), *this);
    });
    unread_ = view_of(text_).substr(1);
    return more;
  }

  void add_values(std::span<const std::uint64_t> values) override {
    text_.grow_to(printer_.print(
        {.keys = values}, text_.room((values.size() * NumberPrinter::max_line_bytes) + kernels::slack)));
  }

  const Input& input_;
  KeyType type_;
  StoredReader reader_;
  StoredPiece piece_;
  NumberPrinter printer_;
  Bytes text_;
  std::string_view unread_;
};

}  // namespace

std::unique_ptr<ByteSource> open_stored_as_text(const Input& input, KeyType type, char line_end,
                                                const ReadWatch& watch) {
  return std::make_unique<StoredText>(input, type, line_end, watch);
}

}  // namespace bitsieve
