#pragma once

#include <filesystem>
#include <functional>

#include "engine/io/file.hpp"

namespace bitsieve {

/// Opens a regular file with an exclusive lock that lasts until it is closed. Calls `waiting` now and then
/// while another process holds it. If that one replaces the file, this locks the replacement.
File lock_file(const std::filesystem::path& path, const std::function<void()>& waiting);

}  // namespace bitsieve
