#include "bitsieve/input.hpp"

#include "engine/io/compression.hpp"

namespace bitsieve {

Input Input::file(const std::filesystem::path& path) {
  return {.source = Path{path.string()}, .name = path.string(), .csv = format_extension(path) == ".csv"};
}

Input Input::keyed_by(Field field) const {
  Input keyed = *this;
  keyed.fields.push_back(std::move(field));
  return keyed;
}

}  // namespace bitsieve
