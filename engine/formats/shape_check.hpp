#pragma once

#include <optional>
#include <string>

#include "bitsieve/filter.hpp"
#include "engine/formats/opening.hpp"

namespace bitsieve {

/// Sees that the keys of a job's inputs, and of its filter, can be compared. Throws BadInput.
class ShapeCheck {
 public:
  /// Call it ahead of the inputs.
  void add_filter(std::string_view name, detail::KeyCells cells);
  void add(const Input& input, const KeyShape& shape);
  /// The cells of the keys, if those are whole CSV rows.
  [[nodiscard]] std::optional<detail::KeyCells> whole_rows() const;

 private:
  // Each has the name of where it was met.
  std::optional<std::pair<std::string, KeyShape>> first_;
  std::optional<std::pair<std::string, std::size_t>> several_fields_;
  std::optional<std::string> without_tab_;
};

}  // namespace bitsieve
