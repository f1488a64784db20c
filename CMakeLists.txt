cmake_minimum_required(VERSION 4.4)
project(bitsieve VERSION 0.1.0 DESCRIPTION "Exact answers about huge sets of keys, and Bloom filters" LANGUAGES CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and the scan would preprocess each source once more.

# By the library's version, since clang takes whichever GCC's it finds.
try_compile(has_gcc_16 SOURCE_FROM_CONTENT version.cpp [[
  #include <version>
  int main() { static_assert(_GLIBCXX_RELEASE >= 16, ""); }
]] NO_CACHE)
if(NOT has_gcc_16)
  message(FATAL_ERROR "bitsieve needs GCC 16, or clang 22 with GCC 16's library; ${CMAKE_CXX_COMPILER} is neither. "
                      "Name another in CXX, and remove ${CMAKE_BINARY_DIR}.")
endif()

option(BITSIEVE_BUILD_COMMAND "Build the bitsieve command" ${PROJECT_IS_TOP_LEVEL})
option(BITSIEVE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(BITSIEVE_BUILD_TESTS "Build the tests, which need the command" OFF)
option(BITSIEVE_BUILD_BENCHMARKS "Build the kernel benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(BITSIEVE_PKG_CONFIG_MODULES liblzma libutf8proc libzstd zlib)
include(cmake/Configure.cmake)
if(BITSIEVE_INSTALL)
  include(GNUInstallDirs)
endif()

add_subdirectory(engine)
add_subdirectory(kernels)
if(BITSIEVE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(BITSIEVE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
if(BITSIEVE_BUILD_COMMAND)
  set(BITSIEVE_PEERS "" CACHE PATH "A prefix that has CRoaring 4 and Boost, to test and measure against")
  if(EXISTS "${BITSIEVE_PEERS}")
    # Copied, so that no other library is taken from that prefix.
    file(GLOB croaring_files ${BITSIEVE_PEERS}/lib/libroaring.so*)
    file(COPY ${croaring_files} DESTINATION ${PROJECT_BINARY_DIR}/peers)
    add_library(bitsieve_croaring SHARED IMPORTED)
    set_target_properties(bitsieve_croaring PROPERTIES IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/peers/libroaring.so
                                                       INTERFACE_INCLUDE_DIRECTORIES ${BITSIEVE_PEERS}/include)
  endif()
  add_subdirectory(bench)
endif()
if(BITSIEVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
