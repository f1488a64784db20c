#include "bitsieve/input.hpp"

#include <array>
#include <utility>

#include "engine/io/file_names.hpp"

namespace bitsieve {

std::string_view name_of(SetFormat format) noexcept {
  return std::array{"text", "roaring", "roaring64", "u32", "u64"}[std::to_underlying(format)];
}

Input Input::file(const std::filesystem::path& path) {
  return {.source = Path{path.string()},
          .name = path.string(),
          .csv = is_named_csv(path),
          .format = format_of(path)};
}

Input Input::keyed_by(Field field) const {
  Input keyed = *this;
  keyed.fields.push_back(std::move(field));
  return keyed;
}

}  // namespace bitsieve
