# The settings of every target in the project. None of them reaches a program that links the library.
function(bitsieve_configure target)
  set_target_properties(
    ${target}
    PROPERTIES CXX_STANDARD 23
               CXX_STANDARD_REQUIRED ON
               CXX_EXTENSIONS OFF
               POSITION_INDEPENDENT_CODE ON
               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  get_target_property(sources ${target} SOURCES)
  list(LENGTH sources source_count)
  if(source_count LESS 3) # Nothing to gain from batches, and a folder's own .clang-tidy then applies.
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wold-style-cast -Wshadow -fno-semantic-interposition)
  # A parent project without a build type would otherwise get an engine that is many times slower.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
endfunction()
