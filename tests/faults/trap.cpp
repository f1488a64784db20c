#include "tests/faults/trap.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace bitsieve::test {
namespace {

std::atomic<Trap*> set_trap = nullptr;

}  // namespace

Trap::Trap(Call call, std::uint64_t first, std::uint64_t last, Effect effect)
    : call_(call), first_(first), last_(last), effect_(std::move(effect)) {
  set_trap = this;
}

Trap::~Trap() { set_trap = nullptr; }

bool Trap::fails(Call call, int descriptor, std::size_t& bytes) {
  Trap* const trap = set_trap;
  if (trap == nullptr || trap->call_ != call) return false;
  const std::uint64_t number = ++trap->calls_;
  const int error = number < trap->first_ || number > trap->last_ ? 0 : trap->effect_(descriptor, bytes);
  if (error != 0) errno = error;
  return error != 0;
}

}  // namespace bitsieve::test

namespace {

using bitsieve::test::Call;
using bitsieve::test::Trap;

bool fails(Call call) {
  std::size_t no_bytes = 0;
  return Trap::fails(call, -1, no_bytes);
}

}  // namespace

void* operator new(std::size_t bytes) {
  void* const memory = fails(Call::allocation) ? nullptr : std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
  return fails(Call::allocation) ? nullptr : std::malloc(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

// The linker's --wrap sends the engine's calls here, and chooses the names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

decltype(open) __real_open;
decltype(read) __real_read;
decltype(pread) __real_pread;
decltype(write) __real_write;
decltype(pwrite) __real_pwrite;
decltype(mmap) __real_mmap;
decltype(mremap) __real_mremap;
decltype(fsync) __real_fsync;
decltype(linkat) __real_linkat;
decltype(rename) __real_rename;

int __wrap_open(const char* path, int flags, mode_t mode) {
  return fails(Call::open) ? -1 : __real_open(path, flags, mode);
}
ssize_t __wrap_read(int descriptor, void* out, std::size_t bytes) {
  return Trap::fails(Call::read, descriptor, bytes) ? -1 : __real_read(descriptor, out, bytes);
}
ssize_t __wrap_pread(int descriptor, void* out, std::size_t bytes, off_t offset) {
  return Trap::fails(Call::read, descriptor, bytes) ? -1 : __real_pread(descriptor, out, bytes, offset);
}
ssize_t __wrap_write(int descriptor, const void* from, std::size_t bytes) {
  return Trap::fails(Call::write, descriptor, bytes) ? -1 : __real_write(descriptor, from, bytes);
}
ssize_t __wrap_pwrite(int descriptor, const void* from, std::size_t bytes, off_t offset) {
  return Trap::fails(Call::write, descriptor, bytes) ? -1 : __real_pwrite(descriptor, from, bytes, offset);
}
void* __wrap_mmap(void* start, std::size_t bytes, int protection, int flags, int descriptor, off_t offset) {
  return fails(Call::allocation) ? MAP_FAILED
                                 : __real_mmap(start, bytes, protection, flags, descriptor, offset);
}
void* __wrap_mremap(void* start, std::size_t bytes, std::size_t new_bytes, int flags) {
  return fails(Call::allocation) ? MAP_FAILED : __real_mremap(start, bytes, new_bytes, flags);
}
int __wrap_fsync(int descriptor) { return fails(Call::sync) ? -1 : __real_fsync(descriptor); }
int __wrap_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  return fails(Call::rename) ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}
int __wrap_rename(const char* from, const char* to) {
  return fails(Call::rename) ? -1 : __real_rename(from, to);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
