#include "engine/structures/key_hashing.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

template <class Number>
std::uint64_t bits_of(Number number) {
  if constexpr (std::is_floating_point_v<Number>) {
    constexpr std::uint64_t any_nan = 0x7FF8000000000000;
    if (number == 0) return 0;
    return std::isnan(number) ? any_nan : std::bit_cast<std::uint64_t>(static_cast<double>(number));
  } else {
    return integer_bits(static_cast<std::uint64_t>(number), std::cmp_less(number, 0));
  }
}

template <class Number>
void hash_numbers(const char* keys, std::size_t count, std::uint64_t* hashes) {
  for (std::size_t i = 0; i < count; ++i) {
    Number number{};
    std::memcpy(&number, keys + (i * sizeof number), sizeof number);  // The caller's type may be a namesake.
    hashes[i] = bits_of(number);
  }
  hash_integers(hashes, count, hashes);
}

template <class Signed>
void hash_by_sign(bool is_signed, const char* keys, std::size_t count, std::uint64_t* hashes) {
  (is_signed ? hash_numbers<Signed> : hash_numbers<std::make_unsigned_t<Signed>>)(keys, count, hashes);
}

void hash_whole_numbers(bool is_signed, std::size_t width, const char* keys, std::size_t count,
                        std::uint64_t* hashes) {
  if (width == 1) hash_by_sign<std::int8_t>(is_signed, keys, count, hashes);
  if (width == 2) hash_by_sign<std::int16_t>(is_signed, keys, count, hashes);
  if (width == 4) hash_by_sign<std::int32_t>(is_signed, keys, count, hashes);
  if (width == 8 && is_signed) hash_numbers<std::int64_t>(keys, count, hashes);
  if (width == 8 && !is_signed) hash_integers(reinterpret_cast<const std::uint64_t*>(keys), count, hashes);
}

template <class Text>
void hash_strings(const char* keys, std::size_t count, std::uint64_t* hashes) {
  for (const Text& text : std::span(reinterpret_cast<const Text*>(keys), count))
    *hashes++ = XXH3_64bits(text.data(), text.size());
}

}  // namespace

void hash_integers(const std::uint64_t* bits, std::size_t count, std::uint64_t* hashes) {
  active_kernels().filters.mix(bits, count, golden_step, hashes);
}

void hash_texts(const kernels::Spans& texts, std::uint64_t* hashes) {
  for (std::size_t i = 0; i < texts.count; ++i)
    hashes[i] = XXH3_64bits(texts.text + texts.begins[i], texts.ends[i] - texts.begins[i]);
}

void hash_keys(const detail::Keys& keys, std::size_t from, std::size_t count, std::uint64_t* hashes) {
  using detail::KeyForm;
  const char* const first = static_cast<const char*>(keys.data) + (from * keys.width);
  switch (keys.form) {
    case KeyForm::unsigned_integer:
    case KeyForm::signed_integer:
      hash_whole_numbers(keys.form == KeyForm::signed_integer, keys.width, first, count, hashes);
      break;
    case KeyForm::floating:
      (keys.width == sizeof(float) ? hash_numbers<float> : hash_numbers<double>)(first, count, hashes);
      break;
    case KeyForm::string_view: hash_strings<std::string_view>(first, count, hashes); break;
    case KeyForm::string: hash_strings<std::string>(first, count, hashes); break;
  }
}

}  // namespace bitsieve
