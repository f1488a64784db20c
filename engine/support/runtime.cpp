#include "bitsieve/runtime.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>

#include "bitsieve/error.hpp"
#include "engine/support/active_kernels.hpp"
#include "kernels/dispatch.hpp"

namespace bitsieve {
namespace {

std::atomic<const kernels::Kernels*> active{nullptr};

const kernels::Kernels* find_kernels(std::string_view name, std::string_view what) {
  for (const kernels::Kernels* table : kernels::runnable_back_ends()) {
    if (name == table->name) return table;
  }
  std::string choices;
  for (const std::string_view isa : available_isas())
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", isa);
  throw BadArgument(
      fmt::format("{} '{}' does not run on this machine; choose from {}", what, printable(name), choices));
}

const kernels::Kernels* default_kernels() {
  const char* const name = std::getenv("BITSIEVE_ISA");
  if (name == nullptr || *name == '\0') return kernels::runnable_back_ends().back();
  return find_kernels(name, "BITSIEVE_ISA");
}

}  // namespace

const kernels::Kernels& active_kernels() {
  const kernels::Kernels* table = active.load(std::memory_order_relaxed);
  if (table == nullptr) {
    active.compare_exchange_strong(table, default_kernels());
    table = active.load();
  }
  return *table;
}

std::string_view version() noexcept { return BITSIEVE_VERSION; }

std::vector<std::string_view> available_isas() {
  std::vector<std::string_view> names;
  for (const kernels::Kernels* table : kernels::runnable_back_ends()) names.emplace_back(table->name);
  return names;
}

std::string_view active_isa() { return active_kernels().name; }

void use_isa(std::string_view name) { active.store(find_kernels(name, "the instruction set")); }

}  // namespace bitsieve
