#include "engine/pipeline/sift/number_plane.hpp"

#include <bitset>

namespace bitsieve {
namespace {

constexpr std::uint64_t largest_limit = std::uint64_t{1} << 32;
constexpr std::uint64_t page_bits = 8 * huge_page_bytes;

}  // namespace

std::optional<NumberPlane> NumberPlane::if_it_pays(std::span<const KeyTable> tables,
                                                   std::uint64_t table_bytes, std::uint64_t max_bytes) {
  NumberPlane plane(std::min(largest_limit, max_bytes / 8 * 64));
  const auto for_each_covered = [&](const auto& visit) {
    Bytes key;
    for (const KeyTable& table : tables) {
      KeyArena::Place place = 0;
      for (std::uint64_t left = table.size(); left > 0; --left, place = table.keys().next(place)) {
        key.clear();
        table.keys().append_key(place, key);
        if (plane.covers(view_of(key))) visit(value_of(view_of(key)));
      }
    }
  };
  std::uint64_t keys = 0;
  std::uint64_t covered = 0;
  std::bitset<largest_limit / page_bits> pages;
  for (const KeyTable& table : tables) keys += table.size();
  for_each_covered([&](std::uint64_t value) {
    ++covered;
    pages.set(value / page_bits);
  });
  if (2 * covered <= keys || std::min(pages.count() * huge_page_bytes, plane.bytes()) > 4 * table_bytes)
    return std::nullopt;

  std::uint64_t* const words = plane.words_.room_for(plane.limit_ / 64);
  for_each_covered([=](std::uint64_t value) { words[value / 64] |= std::uint64_t{1} << (value % 64); });
  return plane;
}

void NumberPlane::sift(SiftBatch& batch, std::span<const std::uint32_t> rows, bool adds) {
  constexpr std::size_t ahead = 64;
  std::uint64_t* const words = words_.data();
  const char* const keys = batch.key_text;
  const std::uint32_t* const begins = batch.key_begins.data();
  const auto value_at = [&](std::size_t i) {
    return value_of({keys + begins[rows[i]], sizeof(std::uint64_t)});
  };
  const std::array fates{adds ? Fate::introduced : Fate::absent, Fate::found};
  Fate* const out = batch.fates.data();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    __builtin_prefetch(words + (value_at(std::min(i + ahead, rows.size() - 1)) / 64));
    const std::uint64_t value = value_at(i);
    out[rows[i]] = fates[(words[value / 64] >> (value % 64)) & 1];
    if (adds) words[value / 64] |= std::uint64_t{1} << (value % 64);
  }
}

}  // namespace bitsieve
