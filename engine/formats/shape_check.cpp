#include "engine/formats/shape_check.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"

namespace bitsieve {

void ShapeCheck::add_filter(std::string_view name, bool has_whole_rows) {
  first_.emplace(printable(name), KeyShape{.row_cells = has_whole_rows ? several : 1});
}

void ShapeCheck::add(const Input& input, const KeyShape& shape) {
  const std::string name = printable(input.name);
  if (!first_ || (first_->second.row_cells == several && shape.row_cells > 1)) first_.emplace(name, shape);
  if (const auto& [first_name, first] = *first_;
      shape.row_cells != first.row_cells || shape.delimiter != first.delimiter) {
    const bool is_wider = shape.row_cells > first.row_cells;
    throw BadInput(
        fmt::format("the keys of {} are whole CSV rows, as no field is named, and those of {} have another "
                    "shape; name the key's column with --field, --left-field or --right-field",
                    is_wider ? name : first_name, is_wider ? first_name : name));
  }
  if (input.fields.size() > 1) with_fields_ = name;
  if (shape.lacks_tab) without_tab_ = name;
  if (with_fields_ && without_tab_) {
    throw BadInput(
        fmt::format("the fields of {} make one key, joined by TAB, and the first key of {} has no TAB; to "
                    "match either column, run a job for each",
                    *with_fields_, *without_tab_));
  }
}

}  // namespace bitsieve
