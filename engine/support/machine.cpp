#include "engine/support/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace bitsieve {
namespace {

namespace fs = std::filesystem;

/// The positive numbers that a file opens with. "max" and -1, which mean no limit, give none.
std::vector<std::uint64_t> read_numbers(const fs::path& file) {
  std::vector<std::uint64_t> numbers;
  std::ifstream in(file);
  for (std::int64_t number = 0; in >> number && number > 0;)
    numbers.push_back(static_cast<std::uint64_t>(number));
  return numbers;
}

template <class T>
void tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

void tighten_from(const fs::path& folder, bool version_1, CgroupLimits& limits) {
  for (const std::uint64_t bytes :
       read_numbers(folder / (version_1 ? "memory.limit_in_bytes" : "memory.max"))) {
    tighten(limits.memory, bytes);
  }
  std::vector<std::uint64_t> share = read_numbers(folder / (version_1 ? "cpu.cfs_quota_us" : "cpu.max"));
  if (version_1 && !share.empty()) {
    for (const std::uint64_t period : read_numbers(folder / "cpu.cfs_period_us")) share.push_back(period);
  }
  if (share.size() == 2) tighten(limits.cores, static_cast<unsigned>((share[0] + share[1] - 1) / share[1]));
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& membership, const fs::path& mount) {
  CgroupLimits limits;
  std::ifstream in(membership);
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(in, id, ':') && std::getline(in, controllers, ':') && std::getline(in, group)) {
    fs::path folder = mount / controllers;
    tighten_from(folder, !controllers.empty(), limits);
    for (const fs::path& part : fs::path(group).relative_path()) {
      folder /= part;
      tighten_from(folder, !controllers.empty(), limits);
    }
  }
  return limits;
}

std::uint64_t physical_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

// getrusage would count the parent's memory from before exec. Through stdio, which cannot throw after a job
// is done.
std::uint64_t peak_resident_memory() {
  constexpr std::string_view label = "VmHWM:";
  std::FILE* const status = std::fopen("/proc/self/status", "re");
  if (status == nullptr) return 0;
  std::uint64_t kib = 0;
  for (std::array<char, 256> line{}; kib == 0 && std::fgets(line.data(), line.size(), status) != nullptr;) {
    if (std::string_view(line.data()).starts_with(label))
      kib = std::strtoull(&line[label.size()], nullptr, 10);
  }
  std::ignore = std::fclose(status);
  return kib * 1024;
}

}  // namespace bitsieve
