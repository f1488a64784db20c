find_package(GTest REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_executable(
  bitsieve-tests
  command/bloom_test.cpp
  command/command_test.cpp
  command/compression_test.cpp
  command/examples_test.cpp
  command/memory_test.cpp
  filters/filter_test.cpp
  filters/rate_test.cpp
  jobs/api_test.cpp
  jobs/budget_test.cpp
  jobs/model_test.cpp
  jobs/reading_test.cpp
  jobs/sift_model_test.cpp
  jobs/table_test.cpp
  jobs/text_test.cpp
  kernels/bits_test.cpp
  kernels/filters_test.cpp
  kernels/keys_test.cpp
  kernels/text_test.cpp
  structures/bitmap_test.cpp
  structures/occurrence_counter_test.cpp)
bitsieve_configure(bitsieve-tests)
target_compile_options(bitsieve-tests PRIVATE -O1) # Half the build time of -O3.
target_compile_definitions(bitsieve-tests PRIVATE BITSIEVE_BIN_DIR="$<TARGET_FILE_DIR:bitsieve>"
                                                  BITSIEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bitsieve-tests PRIVATE bitsieve::engine bitsieve_kernels GTest::gmock_main TBB::tbb fmt::fmt
                                             nlohmann_json::nlohmann_json)
add_dependencies(bitsieve-tests bitsieve bitsieve-generate)
gtest_discover_tests(bitsieve-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

get_property(back_ends GLOBAL PROPERTY BITSIEVE_BACK_ENDS)
foreach(name IN LISTS back_ends)
  add_test(NAME ${name}_exports_only_its_table
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DTABLE=${name}_kernels
                   -DOBJECT=$<TARGET_OBJECTS:bitsieve_kernels_${name}> -P
                   ${CMAKE_CURRENT_SOURCE_DIR}/kernels/exports_only_its_table.cmake)
endforeach()

foreach(example database_guard scheduler tour)
  add_executable(example-${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
  bitsieve_configure(example-${example})
  target_link_libraries(example-${example} PRIVATE bitsieve::engine)
  add_dependencies(bitsieve-tests example-${example})
endforeach()
find_package(SQLite3 REQUIRED)
target_link_libraries(example-database_guard PRIVATE SQLite::SQLite3)
