// Bitmap: loading and saving as a stored set.
#include "bitsieve/error.hpp"
#include "engine/formats/input_kinds.hpp"
#include "engine/formats/roaring_encoder.hpp"
#include "engine/formats/stored_output.hpp"
#include "engine/structures/bitmap_internals.hpp"

namespace bitsieve {
namespace {

SetFormat stored(SetFormat format) { return format == SetFormat::text ? SetFormat::roaring : format; }

class BitmapFiller final : public ValueSink {
 public:
  explicit BitmapFiller(Bitmap& bitmap) : bitmap_(bitmap) {}

  void add_words(std::uint64_t first, std::span<const std::uint64_t> words) override {
    std::ranges::copy(words, BitmapInternals::words(bitmap_) + (first / 64));
  }
  void add_values(std::span<const std::uint64_t> values) override { bitmap_.set_many(values); }

 private:
  Bitmap& bitmap_;
};

/// A header precedes its payloads, so each bucket is encoded twice, which spares a copy of it.
void write_roaring(const Bitmap& bitmap, bool wide, Bytes& out, const std::function<void()>& write_if_due) {
  constexpr std::size_t bucket_words = std::size_t{1} << 26;
  std::vector<std::span<const std::uint64_t>> buckets;
  for (std::uint64_t one = bitmap.find_first(); one != Bitmap::npos;
       one = bitmap.find_next(one | UINT32_MAX)) {
    const std::span<const std::uint64_t> rest = bitmap.words().subspan(one / 64);
    buckets.push_back(rest.first(std::min(rest.size(), bucket_words - (one / 64 % bucket_words))));
  }
  RoaringHeader header;
  if (wide) append_value<std::uint64_t>(buckets.size(), out);
  if (!wide && buckets.empty()) header.take(false, out);
  for (const std::span<const std::uint64_t> words : buckets) {
    const auto encode = [&](const RoaringEncoder::Emit& emit) {
      RoaringEncoder encoder(emit);
      encoder.add_words(64 * static_cast<std::uint64_t>(words.data() - bitmap.words().data()), words);
      encoder.flush();
    };
    encode([&](const roaring::Container& container, const char*) { header.add(container); });
    header.take(wide, out);
    encode([&](const roaring::Container& container, const char* payload) {
      out.append({payload, container.bytes});
      write_if_due();
    });
  }
}

}  // namespace

Bitmap Bitmap::load(const Input& input, std::uint64_t size) {
  if (size == 0) throw BadArgument("a bitmap that is loaded needs a size above 0");
  inspect(input);
  Bitmap bitmap(size);
  BitmapFiller filler(bitmap);
  const SetFormat format = stored(input.format);
  naming_damage(input, format, [&] {
    StoredReader reader(input, format, stored_write_bytes, {});

    for (StoredPiece piece; reader.next(piece);) {
      reader.complete(piece);
      decode_piece(piece, input, format, size - 1, filler);
    }
  });
  return bitmap;
}

void Bitmap::save(const Output& output) const {
  const SetFormat format = stored(output.format);
  if (const std::uint64_t wide = find_next(UINT32_MAX); wide != npos)
    require_storable(wide, false, format, output.name);
  Writer writer(output);
  Bytes out;
  const auto write_if_due = [&] {
    if (out.size() < stored_write_bytes) return;
    writer.write(view_of(out));
    out.clear();
  };
  if (is_roaring(format)) {
    write_roaring(*this, format == SetFormat::roaring64, out, write_if_due);
  } else {
    for_each_value(0, words(), [&](std::span<const std::uint64_t> values) {
      append_bare(values, format, out);
      write_if_due();
    });
  }
  writer.write(view_of(out));
  writer.commit();
}

}  // namespace bitsieve
