find_package(GTest REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_executable(
  bitsieve-tests
  command/bloom_test.cpp
  command/cap_test.cpp
  command/command_test.cpp
  command/compression_test.cpp
  command/examples_test.cpp
  command/hardship_test.cpp
  command/memory_test.cpp
  filters/filter_test.cpp
  filters/parquet_test.cpp
  filters/rate_test.cpp
  fuzz/corpus_test.cpp
  install/install_test.cpp
  jobs/api_test.cpp
  jobs/budget_test.cpp
  jobs/exchange_test.cpp
  jobs/file_cache_test.cpp
  jobs/gathering_writer_test.cpp
  jobs/key_arena_test.cpp
  jobs/key_index_test.cpp
  jobs/model_test.cpp
  jobs/ranking_test.cpp
  jobs/reading_test.cpp
  jobs/recycling_writes_test.cpp
  jobs/sift_model_test.cpp
  jobs/table_test.cpp
  jobs/text_test.cpp
  kernels/bits_test.cpp
  kernels/filters_test.cpp
  kernels/heads_test.cpp
  kernels/keys_test.cpp
  kernels/quarters_test.cpp
  kernels/text_test.cpp
  kernels/triples_test.cpp
  stored/stored_test.cpp
  structures/bitmap_test.cpp
  structures/occurrence_counter_test.cpp)
bitsieve_configure(bitsieve-tests)
target_compile_options(bitsieve-tests PRIVATE -O1) # Half the build time of -O3.
target_compile_definitions(
  bitsieve-tests
  PRIVATE BITSIEVE_BIN_DIR="$<TARGET_FILE_DIR:bitsieve>" BITSIEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
          BITSIEVE_BUILD_DIR="${PROJECT_BINARY_DIR}" BITSIEVE_COMPILER="${CMAKE_CXX_COMPILER}")
target_link_libraries(bitsieve-tests PRIVATE bitsieve::engine bitsieve_fuzz_targets GTest::gmock_main TBB::tbb
                                             fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(bitsieve-tests bitsieve bitsieve-generate bitsieve-on-64-cores)
gtest_discover_tests(bitsieve-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
add_test(NAME KernelsWithTheGuardPageInFront COMMAND bitsieve-tests --gtest_filter=*Kernels.*)
set_tests_properties(KernelsWithTheGuardPageInFront PROPERTIES ENVIRONMENT BITSIEVE_TEST_GUARD_IN_FRONT=1)

add_executable(bitsieve-on-64-cores command/many_cores.cpp)
bitsieve_configure(bitsieve-on-64-cores)
target_link_libraries(bitsieve-on-64-cores PRIVATE bitsieve_command bitsieve_chart TBB::tbb)
target_link_options(bitsieve-on-64-cores PRIVATE LINKER:--wrap=main)

# --wrap does not reach into a shared library.
if(NOT BUILD_SHARED_LIBS)
  add_executable(bitsieve-fault-tests faults/fault_test.cpp faults/slow_writes_test.cpp faults/trap.cpp)
  bitsieve_configure(bitsieve-fault-tests)
  target_compile_options(bitsieve-fault-tests PRIVATE -O1)
  target_link_libraries(bitsieve-fault-tests PRIVATE bitsieve::engine GTest::gmock_main)
  foreach(call open read pread write pwrite mmap mremap fsync linkat rename)
    target_link_options(bitsieve-fault-tests PRIVATE LINKER:--wrap=${call})
  endforeach()
  gtest_discover_tests(bitsieve-fault-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endif()

add_library(bitsieve_fuzz_targets STATIC fuzz/binary_targets.cpp fuzz/comparing.cpp fuzz/entry.cpp
                                         fuzz/text_targets.cpp)
bitsieve_configure(bitsieve_fuzz_targets)
target_include_directories(bitsieve_fuzz_targets SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_link_libraries(bitsieve_fuzz_targets PUBLIC bitsieve::engine fmt::fmt)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(bitsieve-fuzz fuzz/entry.cpp)
  bitsieve_configure(bitsieve-fuzz)
  target_link_libraries(bitsieve-fuzz PRIVATE bitsieve_fuzz_targets -fsanitize=fuzzer)
endif()

if(TARGET bitsieve_croaring)
  add_executable(bitsieve-croaring-test stored/croaring_test.cpp)
  bitsieve_configure(bitsieve-croaring-test)
  target_link_libraries(bitsieve-croaring-test PRIVATE bitsieve::engine bitsieve_croaring GTest::gtest_main)
  gtest_discover_tests(bitsieve-croaring-test DISCOVERY_MODE PRE_TEST)
endif()

# Each public header must compile alone, with nothing but the other public headers in reach.
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/include/bitsieve/*.hpp)
add_library(bitsieve_headers_alone OBJECT)
target_compile_features(bitsieve_headers_alone PRIVATE cxx_std_23)
target_include_directories(bitsieve_headers_alone PRIVATE ${PROJECT_SOURCE_DIR}/engine/include)
foreach(header IN LISTS public_headers)
  cmake_path(GET header STEM name)
  file(CONFIGURE OUTPUT alone/${name}.cpp CONTENT "#include <bitsieve/${name}.hpp>\n")
  target_sources(bitsieve_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${name}.cpp)
endforeach()

add_library(bitsieve_kernels_planted OBJECT kernels/planted_leak.cpp)
bitsieve_configure(bitsieve_kernels_planted)
get_property(back_ends GLOBAL PROPERTY BITSIEVE_BACK_ENDS)
foreach(name IN LISTS back_ends ITEMS planted)
  add_test(NAME ${name}_exports_only_its_table
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DTABLE=${name}_kernels
                   -DOBJECT=$<TARGET_OBJECTS:bitsieve_kernels_${name}> -P
                   ${CMAKE_CURRENT_SOURCE_DIR}/kernels/exports_only_its_table.cmake)
endforeach()
set_tests_properties(planted_exports_only_its_table PROPERTIES PASS_REGULAR_EXPRESSION "exports:.*std::min")

foreach(example database_guard scheduler tour)
  add_executable(example-${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
  bitsieve_configure(example-${example})
  target_link_libraries(example-${example} PRIVATE bitsieve::engine)
  add_dependencies(bitsieve-tests example-${example})
endforeach()
find_package(SQLite3 REQUIRED)
target_link_libraries(example-database_guard PRIVATE SQLite3::SQLite3)

# Linked ahead of the library, it takes the place of engine/support/parallel.cpp.
add_library(bitsieve_plain_threads OBJECT threads/plain_remap.cpp threads/plain_threads.cpp)
bitsieve_configure(bitsieve_plain_threads)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  foreach(program bitsieve bitsieve-tests example-database_guard example-scheduler example-tour)
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:bitsieve_plain_threads>)
  endforeach()
endif()
