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
  /// What a filter must record of the keys, beyond the fields that were named.
  [[nodiscard]] std::optional<detail::KeyCells> cells_found() const;

 private:
  void check_whole_rows(const std::string& name, const KeyShape& shape);
  void check_lists() const;

  /// A number of cells, and the name of where it was met.
  struct Cells {
    std::string name;
    std::size_t count;
  };

  std::optional<std::pair<std::string, KeyShape>> first_;
  std::optional<Cells> fields_;
  // Among the plain lists.
  Cells narrowest_{.name = "", .count = SIZE_MAX};
  Cells widest_{.name = "", .count = 0};
  bool a_list_has_tabs_ = false;
};

}  // namespace bitsieve
