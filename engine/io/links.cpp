#include "engine/io/links.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>

namespace bitsieve {

namespace fs = std::filesystem;

std::vector<fs::path> link_chain(const fs::path& path) {
  constexpr std::size_t max_links = 40;
  std::vector chain{path};
  while (chain.size() <= max_links) {
    std::error_code no_link;
    const fs::path target = fs::read_symlink(chain.back(), no_link);
    const fs::path folder = chain.back().parent_path();
    struct statfs system{};
    if (no_link || (statfs(folder.c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC)) break;
    chain.push_back(folder / target);
  }
  return chain;
}

std::optional<int> own_descriptor(const fs::path& followed) {
  std::error_code absent;
  if (!fs::is_symlink(followed, absent) || !fs::equivalent(followed.parent_path(), "/proc/self/fd", absent))
    return std::nullopt;
  return std::stoi(followed.filename());
}

}  // namespace bitsieve
