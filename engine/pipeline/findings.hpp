#pragma once

#include <cstdint>

#include "engine/formats/rows.hpp"

namespace bitsieve {

/// A stretch of an answer that is made of text keys, or of rows with their line ends.
struct Findings {
  struct Item {
    /// The place of the row that gave it among all that were sifted.
    std::uint64_t index;
    /// A key's weight; 1 for a row.
    std::uint64_t weight;
    /// Of its text, which begins where the last one's ends.
    std::size_t end;
  };

  /// Call it once the item's text has been appended.
  void add(bool itemised, std::uint64_t index, std::uint64_t weight) {
    ++count;
    if (itemised) items.push_back({.index = index, .weight = weight, .end = text.size()});
  }

  /// Adds the chosen rows, with their text unless `lines` is null.
  void add_rows(const Records& rows, std::span<const std::uint32_t> chosen, const LineDialect* lines,
                bool itemised, std::uint64_t first_index) {
    if (itemised) {
      for (const std::uint32_t row : chosen) {
        if (lines != nullptr) append_row(record_at(rows, row), *lines, text);
        add(true, first_index + row, 1);
      }
      return;
    }
    count += chosen.size();
    if (lines == nullptr || chosen.empty()) return;
    char* out = text.room(rows.ends[chosen.back()] - rows.begins[chosen.front()] + 2);
    for (const std::uint32_t row : chosen) out = put_row(record_at(rows, row), *lines, out);
    text.grow_to(out);
  }

  /// Calls visit(item, its text) for each.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::size_t begin = 0;
    for (const Item& item : items.span()) {
      visit(item, std::string_view(text.data() + begin, item.end - begin));
      begin = item.end;
    }
  }

  void clear(std::size_t usual_bytes) {
    count = 0;
    items.clear();
    text.clear(usual_bytes);
    printed.clear(usual_bytes);
  }

  std::uint64_t count = 0;
  Growing<Item> items;
  Bytes text;
  /// For the sink's own use.
  Bytes printed;
};

class FindingSink {
 public:
  /// What the findings must have besides their count.
  struct Wants {
    bool text;
    bool items;
  };

  FindingSink() = default;
  FindingSink(const FindingSink&) = delete;
  FindingSink& operator=(const FindingSink&) = delete;
  virtual ~FindingSink() = default;

  [[nodiscard]] virtual Wants wants() const = 0;
  /// Called for several at once.
  virtual void prepare(Findings& /*findings*/) const {}
  /// Call it one at a time, in order, and for a stretch without results too.
  void commit(const Findings& findings) { findings.count > 0 ? take(findings) : flush(); }

 private:
  /// They are never empty.
  virtual void take(const Findings& findings) = 0;
  /// Lets out what is held, as more may be long in coming.
  virtual void flush() {}
};

}  // namespace bitsieve
