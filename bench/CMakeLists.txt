find_package(fmt REQUIRED)

add_executable(bitsieve-generate generate.cpp)
bitsieve_configure(bitsieve-generate)
target_link_libraries(bitsieve-generate PRIVATE bitsieve::engine fmt::fmt)

if(NOT BITSIEVE_BUILD_BENCHMARKS)
  return()
endif()

add_executable(bitsieve-rates rates.cpp)
bitsieve_configure(bitsieve-rates)
target_link_libraries(bitsieve-rates PRIVATE bitsieve::engine bitsieve_chart fmt::fmt)

find_package(benchmark REQUIRED)
add_executable(bitsieve-bench kernels.cpp)
bitsieve_configure(bitsieve-bench)
target_link_libraries(bitsieve-bench PRIVATE bitsieve::engine benchmark::benchmark fmt::fmt)

if(TARGET bitsieve_croaring)
  add_library(bitsieve_kernel_peers OBJECT kernel_peers.cpp)
  bitsieve_configure(bitsieve_kernel_peers)
  target_compile_options(bitsieve_kernel_peers PRIVATE -O3 -march=native)
  target_link_libraries(bitsieve_kernel_peers PUBLIC bitsieve::engine benchmark::benchmark bitsieve_croaring)
  target_link_libraries(bitsieve-bench PRIVATE bitsieve_kernel_peers)

  add_executable(bitsieve-croaring croaring.cpp)
  bitsieve_configure(bitsieve-croaring)
  target_compile_options(bitsieve-croaring PRIVATE -O3 -march=native)
  target_link_libraries(bitsieve-croaring PRIVATE bitsieve_croaring)
endif()
