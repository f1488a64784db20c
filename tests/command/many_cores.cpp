// Starts the command as if the machine had 64 cores.
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

// The linker's --wrap chooses the names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
  constexpr int cores = 64;
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, cores);
  return tbb::task_arena(cores).execute([=] { return __real_main(argc, argv); });
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
