#pragma once

#include <optional>
#include <string>

#include "engine/formats/opening.hpp"

namespace bitsieve {

/// Sees that the keys of a job's inputs, and of its filter, can be compared. Throws BadInput.
class ShapeCheck {
 public:
  void add_filter(std::string_view name, bool has_whole_rows);
  void add(const Input& input, const KeyShape& shape);
  /// Of all that have been added.
  [[nodiscard]] bool has_whole_rows() const { return first_ && first_->second.row_cells > 1; }

 private:
  /// A filter does not record how many.
  static constexpr std::size_t several = SIZE_MAX;

  std::optional<std::pair<std::string, KeyShape>> first_;
  std::optional<std::string> with_fields_;
  std::optional<std::string> without_tab_;
};

}  // namespace bitsieve
