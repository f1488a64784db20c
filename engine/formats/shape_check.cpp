#include "engine/formats/shape_check.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"

namespace bitsieve {

void ShapeCheck::add_filter(std::string_view name, detail::KeyCells cells) {
  first_.emplace(printable(name),
                 KeyShape{.row_cells = cells.delimiter ? cells.count : 1, .delimiter = cells.delimiter});
  if (!cells.delimiter && cells.count > 1) several_fields_.emplace(printable(name), cells.count);
}

std::optional<detail::KeyCells> ShapeCheck::whole_rows() const {
  if (!first_ || first_->second.row_cells == 1) return std::nullopt;
  const KeyShape& shape = first_->second;
  return detail::KeyCells{.count = static_cast<std::uint32_t>(shape.row_cells), .delimiter = shape.delimiter};
}

void ShapeCheck::add(const Input& input, const KeyShape& shape) {
  const std::string name = printable(input.name);
  if (!first_) first_.emplace(name, shape);
  if (const auto& [first_name, first] = *first_;
      shape.row_cells != first.row_cells || shape.delimiter != first.delimiter) {
    const bool is_wider = shape.row_cells > first.row_cells;
    throw BadInput(
        fmt::format("the keys of {} are whole CSV rows, as no field is named, and those of {} have another "
                    "{}; name the key's column with --field, --left-field or --right-field",
                    is_wider ? name : first_name, is_wider ? first_name : name,
                    shape.row_cells == first.row_cells ? "delimiter" : "number of columns"));
  }
  const std::size_t fields = input.fields.size();
  if (several_fields_ && fields > 0 && fields != several_fields_->second) {
    throw BadInput(
        fmt::format("the keys of {} are made of {} fields, and those of {} of {}; name the same columns",
                    several_fields_->first, several_fields_->second, name, fields));
  }
  if (fields > 1) several_fields_.emplace(name, fields);
  if (shape.lacks_tab) without_tab_ = name;
  if (several_fields_ && without_tab_) {
    throw BadInput(
        fmt::format("the fields of {} make one key, joined by TAB, and the first key of {} has no TAB; to "
                    "match either column, run a job for each",
                    several_fields_->first, *without_tab_));
  }
}

}  // namespace bitsieve
