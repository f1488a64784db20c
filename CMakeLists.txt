cmake_minimum_required(VERSION 3.21)
project(bitsieve VERSION 0.1.0 LANGUAGES CXX)

option(BITSIEVE_BUILD_COMMAND "Build the bitsieve command" ${PROJECT_IS_TOP_LEVEL})
option(BITSIEVE_BUILD_TESTS "Build the tests, which need the command" OFF)
option(BITSIEVE_BUILD_BENCHMARKS "Build the kernel benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Configure.cmake)

add_subdirectory(kernels)
add_subdirectory(engine)
if(BITSIEVE_BUILD_COMMAND)
  add_subdirectory(bench)
endif()
if(BITSIEVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
