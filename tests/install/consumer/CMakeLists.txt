# A program that uses bitsieve: fetched if BITSIEVE_URL is set, and otherwise installed.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # So that any flag on tour.cpp comes from bitsieve.

if(BITSIEVE_URL)
  include(FetchContent)
  FetchContent_Declare(bitsieve GIT_REPOSITORY ${BITSIEVE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(bitsieve)
else()
  find_package(bitsieve 0.1 REQUIRED)
endif()

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE bitsieve::engine)
