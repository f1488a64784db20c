#include "engine/formats/shape_check.hpp"

#include <fmt/format.h>

#include "bitsieve/error.hpp"

namespace bitsieve {
namespace {

std::string fields_in_words(std::size_t count) {
  return fmt::format("{} field{}", count, count == 1 ? "" : "s");
}

}  // namespace

void ShapeCheck::add_filter(std::string_view name, detail::KeyCells cells) {
  first_.emplace(printable(name),
                 KeyShape{.row_cells = cells.delimiter ? cells.count : 1, .delimiter = cells.delimiter});
  if (!cells.delimiter && cells.count != detail::KeyCells::any) fields_ = {printable(name), cells.count};
}

std::optional<detail::KeyCells> ShapeCheck::cells_found() const {
  if (first_ && first_->second.row_cells > 1) {
    const KeyShape& shape = first_->second;
    return detail::KeyCells{.count = static_cast<std::uint32_t>(shape.row_cells),
                            .delimiter = shape.delimiter};
  }
  if (a_list_has_tabs_ && (!fields_ || fields_->count == 1))
    return detail::KeyCells{.count = detail::KeyCells::any};
  return std::nullopt;
}

void ShapeCheck::add(const Input& input, const KeyShape& shape) {
  const std::string name = printable(input.name);
  check_whole_rows(name, shape);
  if (const std::size_t fields = input.fields.size(); fields > 0) {
    if (!fields_) fields_ = {name, fields};
    if (fields != fields_->count) {
      throw BadInput(
          fmt::format("the keys of {} are made of {}, and those of {} of {}; name the same columns",
                      fields_->name, fields_in_words(fields_->count), name, fields));
    }
  }
  if (const std::optional<JoinedCells> joined = shape.joined) {
    if (joined->most < narrowest_.count) narrowest_ = {name, joined->most};
    if (joined->least > widest_.count) widest_ = {name, joined->least};
    a_list_has_tabs_ = a_list_has_tabs_ || joined->most > 1;
  }
  check_lists();
}

void ShapeCheck::check_whole_rows(const std::string& name, const KeyShape& shape) {
  if (!first_) first_.emplace(name, shape);
  const auto& [first_name, first] = *first_;
  if (shape.row_cells == first.row_cells && shape.delimiter == first.delimiter) return;
  const bool is_wider = shape.row_cells > first.row_cells;
  throw BadInput(
      fmt::format("the keys of {} are whole CSV rows, as no field is named, and those of {} have another "
                  "{}; name the key's column with --field, --left-field or --right-field",
                  is_wider ? name : first_name, is_wider ? first_name : name,
                  shape.row_cells == first.row_cells ? "delimiter" : "number of columns"));
}

void ShapeCheck::check_lists() const {
  if (!fields_ || fields_->count == 1) return;
  if (narrowest_.count == 1) {
    throw BadInput(
        fmt::format("the fields of {} make one key, joined by TAB, and the first key of {} has no TAB; to "
                    "match either column, run a job for each",
                    fields_->name, narrowest_.name));
  }
  if (narrowest_.count >= fields_->count && widest_.count <= fields_->count) return;
  const Cells& list = narrowest_.count < fields_->count ? narrowest_ : widest_;
  throw BadInput(fmt::format(
      "the keys of {} are made of {}, and the first key of {} of {}, joined by TAB; name the same columns",
      fields_->name, fields_in_words(fields_->count), list.name, list.count));
}

}  // namespace bitsieve
