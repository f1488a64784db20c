#include "engine/structures/key_hashing.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <utility>

#include "engine/structures/text_matching.hpp"
#include "engine/support/unaligned.hpp"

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
void widen(const char* keys, std::size_t count, std::uint64_t* bits) {
  // By bytes, as the caller's type may be a namesake.
  for (std::size_t i = 0; i < count; ++i) bits[i] = bits_of(load<Number>(keys, i));
}

template <class Signed>
void widen_by_sign(bool is_signed, const char* keys, std::size_t count, std::uint64_t* bits) {
  (is_signed ? widen<Signed> : widen<std::make_unsigned_t<Signed>>)(keys, count, bits);
}

const std::uint64_t* bits_of_whole_numbers(bool is_signed, std::size_t width, const char* keys,
                                           std::size_t count, std::uint64_t* room) {
  if (width == 8 && !is_signed) return reinterpret_cast<const std::uint64_t*>(keys);
  if (width == 8) widen<std::int64_t>(keys, count, room);
  if (width == 4) widen_by_sign<std::int32_t>(is_signed, keys, count, room);
  if (width == 2) widen_by_sign<std::int16_t>(is_signed, keys, count, room);
  if (width == 1) widen_by_sign<std::int8_t>(is_signed, keys, count, room);
  return room;
}

/// The lengths at which XXH3's code paths begin, and the end of the last.
constexpr std::size_t paths = 8;
constexpr std::array<std::size_t, paths + 1> path_starts{0, 4, 9, 17, 33, 65, 97, 129, SIZE_MAX};
constexpr auto path_of_length = [] {
  std::array<std::uint8_t, path_starts[paths - 1] + 1> table{};
  for (std::uint8_t path = 0; path < paths; ++path)
    std::fill(table.begin() + path_starts[path], table.end(), path);
  return table;
}();

/// A function for each path has none of the others' branches, and leaves the products in registers.
template <std::size_t Path, class TextAt>
[[gnu::noinline, gnu::flatten]] void hash_path(std::span<const std::uint8_t> listed, std::size_t from,
                                               std::uint64_t* hashes, TextAt text_at) {
  for (const std::size_t i : listed) {
    const std::string_view text = text_at(from + i);
    if (text.size() < path_starts[Path] || text.size() >= path_starts[Path + 1]) std::unreachable();
    hashes[from + i] = XXH3_64bits(text.data(), text.size());
  }
}

/// Hashes text_at(i) for each i, path by path: in their own order, mispredicted branches on their lengths
/// would take about as long as the hashing.
template <class TextAt>
void hash_by_path(std::size_t count, std::uint64_t* hashes, TextAt text_at) {
  if (count == 1) {
    const std::string_view text = text_at(0);
    hashes[0] = XXH3_64bits(text.data(), text.size());
    return;
  }
  constexpr std::size_t step = UINT8_MAX;  // One more could carry into the next list's size.
  std::array<std::array<std::uint8_t, step + 1>, paths> lists;
  for (std::size_t from = 0; from < count; from += step) {
    std::uint64_t sizes = 0;  // A byte for each list. In memory, each count would wait for the one before.
    const auto size_of = [&](std::size_t path) { return (sizes >> (8 * path)) & UINT8_MAX; };
    for (std::size_t i = 0; i < std::min(step, count - from); ++i) {
      const std::size_t path = path_of_length[std::min(text_at(from + i).size(), path_of_length.size() - 1)];
      lists[path][size_of(path)] = static_cast<std::uint8_t>(i);
      sizes += std::uint64_t{1} << (8 * path);
    }
    [&]<std::size_t... Path>(std::index_sequence<Path...>) {
      (hash_path<Path>({lists[Path].data(), size_of(Path)}, from, hashes, text_at), ...);
    }(std::make_index_sequence<paths>());
  }
}

template <class Text>
void hash_strings(const char* keys, const Hashing& hashing, std::size_t count, std::uint64_t* hashes) {
  const TextMatching matching = hashing.matching;
  const std::size_t fields = hashing.fields;
  const auto text_at = [=](std::size_t i) {
    const std::string_view text = reinterpret_cast<const Text*>(keys)[i];
    return matching.trim ? trimmed_key(text, fields) : text;
  };
  if (!matching.ignore_case && !hashing.parquet) {
    hash_by_path(count, hashes, text_at);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::string lower = matching.ignore_case ? folded(text_at(i)) : "";
    const std::string_view key = matching.ignore_case ? lower : text_at(i);
    hashes[i] = hash_text(key, hashing);
  }
}

}  // namespace

std::uint64_t parquet_hash(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

std::uint64_t hash_text(std::string_view key, const Hashing& hashing) {
  return hashing.parquet ? parquet_hash(key) : XXH3_64bits(key.data(), key.size());
}

void hash_texts(const kernels::Spans& texts, std::uint64_t* hashes) {
  hash_by_path(texts.count, hashes, [=](std::size_t i) {
    return std::string_view(texts.text + texts.begins[i], texts.ends[i] - texts.begins[i]);
  });
}

kernels::Probes first_probes(const detail::Keys& keys, const Hashing& hashing, std::size_t from,
                             std::size_t count, std::uint64_t* room) {
  using detail::KeyForm;
  const char* const first = static_cast<const char*>(keys.data) + (from * keys.width);
  if (hashing.parquet && hashing.type != KeyType::text) {
    for (std::size_t i = 0; i < count; ++i) room[i] = parquet_hash({first + (i * keys.width), keys.width});
    return {.values = room, .count = count, .offset = 0};
  }
  const auto unmixed = [=](const std::uint64_t* bits) {
    return kernels::Probes{.values = bits, .count = count, .offset = golden_step};
  };
  switch (keys.form) {
    case KeyForm::unsigned_integer:
    case KeyForm::signed_integer:
      return unmixed(
          bits_of_whole_numbers(keys.form == KeyForm::signed_integer, keys.width, first, count, room));
    case KeyForm::floating:
      (keys.width == sizeof(float) ? widen<float> : widen<double>)(first, count, room);
      return unmixed(room);
    case KeyForm::string_view: hash_strings<std::string_view>(first, hashing, count, room); break;
    case KeyForm::string: hash_strings<std::string>(first, hashing, count, room); break;
  }
  return {.values = room, .count = count, .offset = 0};
}

}  // namespace bitsieve
