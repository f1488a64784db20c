// What a file's name says that it holds. A symbolic link's name counts where its target's does not say.
#pragma once

#include <filesystem>
#include <optional>

#include "bitsieve/input.hpp"
#include "engine/io/codec.hpp"

namespace bitsieve {

std::optional<Compression> compression_named(const std::filesystem::path& path);
std::optional<Compression> compression_named(const Input& input);
bool is_named_csv(const std::filesystem::path& path);
/// Throws BadArgument if it is empty, or promises a format that we do not write.
void check_output_name(const std::filesystem::path& path);

}  // namespace bitsieve
