// What a path stands for once its symbolic links are followed.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace bitsieve {

/// The path, and each that it leads to. It stops at a link that cannot be followed, and at /dev/stdout and
/// its kin, which stand for an open descriptor and not for its file's name.
std::vector<std::filesystem::path> link_chain(const std::filesystem::path& path);
inline std::filesystem::path follow_links(const std::filesystem::path& path) {
  return link_chain(path).back();
}

/// The descriptor of this process that a followed path stands for, if any.
std::optional<int> own_descriptor(const std::filesystem::path& followed);

}  // namespace bitsieve
