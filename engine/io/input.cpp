#include "bitsieve/input.hpp"

#include <array>

#include "engine/io/compression.hpp"

namespace bitsieve {

std::string_view name_of(SetFormat format) noexcept {
  return std::array{"text", "roaring", "roaring64", "u32", "u64"}[static_cast<std::size_t>(format)];
}

SetFormat format_of(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  for (const SetFormat format : {SetFormat::roaring, SetFormat::roaring64, SetFormat::u32, SetFormat::u64}) {
    if (extension == '.' + std::string(name_of(format))) return format;
  }
  return SetFormat::text;
}

Input Input::file(const std::filesystem::path& path) {
  return {.source = Path{path.string()},
          .name = path.string(),
          .csv = format_extension(path) == ".csv",
          .format = format_of(path)};
}

Input Input::keyed_by(Field field) const {
  Input keyed = *this;
  keyed.fields.push_back(std::move(field));
  return keyed;
}

}  // namespace bitsieve
