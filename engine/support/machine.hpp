// What this process is allowed to use, and has used.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace bitsieve {

struct CgroupLimits {
  std::optional<std::uint64_t> memory;
  std::optional<unsigned> cores;
};

/// The tightest limits of this process's cgroups and their ancestors, version 1 or 2.
CgroupLimits read_cgroup_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                                const std::filesystem::path& mount = "/sys/fs/cgroup");

std::uint64_t physical_memory();
std::uint64_t peak_resident_memory();

}  // namespace bitsieve
