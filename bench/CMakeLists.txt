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
target_link_libraries(bitsieve-bench PRIVATE bitsieve::engine bitsieve_kernels benchmark::benchmark fmt::fmt)

set(BITSIEVE_PEERS "" CACHE PATH "A prefix that has CRoaring 4 and Boost, to measure beside the kernels")
if(EXISTS "${BITSIEVE_PEERS}")
  # Imported by path, so that nothing else of ours is taken from that prefix.
  add_library(bitsieve_kernel_peers OBJECT kernel_peers.cpp)
  bitsieve_configure(bitsieve_kernel_peers)
  target_compile_options(bitsieve_kernel_peers PRIVATE -O3 -march=native)
  target_include_directories(bitsieve_kernel_peers SYSTEM PRIVATE ${BITSIEVE_PEERS}/include)
  target_link_libraries(bitsieve_kernel_peers PUBLIC bitsieve::engine benchmark::benchmark ${BITSIEVE_PEERS}/lib/libroaring.so)
  target_link_libraries(bitsieve-bench PRIVATE bitsieve_kernel_peers)
endif()
