// Bitmap: operations between two of them.
#include <atomic>

#include "bitsieve/bitmap.hpp"
#include "engine/structures/bitmap_internals.hpp"

namespace bitsieve {
namespace {

using kernels::WordOp;

/// Whether an empty page on one side is enough to tell that a OP b is empty there.
bool surely_empty(WordOp op, const std::uint64_t* a, const std::uint64_t* b, std::size_t n) {
  if (op == WordOp::both) return all_zero(a, n) || all_zero(b, n);
  return all_zero(a, n) && (op == WordOp::first_only || all_zero(b, n));
}

/// out = a OP b, where `out` is `a` or all zeros. Pages that stay empty are not written, so cost nothing.
Bitmap& combine_into(Bitmap& out, WordOp op, const Bitmap& a, const Bitmap& b) {
  BitmapInternals::require_same_size(a, b);
  for_each_page(a.words().size(), [&](std::size_t at, std::size_t n) {
    const std::uint64_t* const left = a.words().data() + at;
    const std::uint64_t* const right = b.words().data() + at;
    if (surely_empty(op, left, right, n) && (&out != &a || all_zero(left, n))) return;
    active_kernels().words.combine(op, left, right, n, BitmapInternals::words(out) + at);
  });
  return out;
}

Bitmap combined(WordOp op, const Bitmap& a, const Bitmap& b) {
  Bitmap out(a.size());
  combine_into(out, op, a, b);
  return out;
}

std::uint64_t combined_count(WordOp op, const Bitmap& a, const Bitmap& b) {
  BitmapInternals::require_same_size(a, b);
  std::atomic<std::uint64_t> total = 0;
  for_each_part(a.words().size(), parallel_words, [&](std::size_t begin, std::size_t end) {
    total += active_kernels().words.combine_count(op, a.words().data() + begin, b.words().data() + begin,
                                                  end - begin);
  });
  return total;
}

}  // namespace

Bitmap& Bitmap::operator&=(const Bitmap& other) { return combine_into(*this, WordOp::both, *this, other); }
Bitmap& Bitmap::operator|=(const Bitmap& other) { return combine_into(*this, WordOp::either, *this, other); }
Bitmap& Bitmap::operator^=(const Bitmap& other) { return combine_into(*this, WordOp::differ, *this, other); }
Bitmap& Bitmap::operator-=(const Bitmap& other) {
  return combine_into(*this, WordOp::first_only, *this, other);
}

bool Bitmap::operator==(const Bitmap& other) const noexcept {
  return size_ == other.size_ && std::ranges::equal(words(), other.words());
}

Bitmap operator&(const Bitmap& a, const Bitmap& b) { return combined(WordOp::both, a, b); }
Bitmap operator|(const Bitmap& a, const Bitmap& b) { return combined(WordOp::either, a, b); }
Bitmap operator^(const Bitmap& a, const Bitmap& b) { return combined(WordOp::differ, a, b); }
Bitmap operator-(const Bitmap& a, const Bitmap& b) { return combined(WordOp::first_only, a, b); }

std::uint64_t intersect_count(const Bitmap& a, const Bitmap& b) { return combined_count(WordOp::both, a, b); }
std::uint64_t union_count(const Bitmap& a, const Bitmap& b) { return combined_count(WordOp::either, a, b); }
std::uint64_t xor_count(const Bitmap& a, const Bitmap& b) { return combined_count(WordOp::differ, a, b); }
std::uint64_t diff_count(const Bitmap& a, const Bitmap& b) {
  return combined_count(WordOp::first_only, a, b);
}

}  // namespace bitsieve
