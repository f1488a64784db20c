find_package(xsimd REQUIRED) # No version: asking for 8.1 would reject 14.

# The kernels are part of the one library.
target_sources(bitsieve_engine PRIVATE dispatch.cpp)

# Compiles the generic kernels for one instruction set, given its compiler flags.
function(bitsieve_add_back_end name)
  set(target bitsieve_kernels_${name})
  string(TOUPPER ${name} upper)
  add_library(${target} OBJECT back_end.cpp)
  bitsieve_configure(${target})
  target_link_libraries(${target} PRIVATE xsimd)
  target_compile_definitions(${target} PRIVATE BITSIEVE_BACK_END_${upper} BITSIEVE_BACK_END_NAME="${name}"
                                               BITSIEVE_BACK_END_TABLE=${name}_kernels)
  # Optimised in every configuration and kept out of link-time optimisation, so that no inline function
  # is left for the linker to share between instruction sets.
  target_compile_options(${target} PRIVATE -O3 -fno-lto -fno-exceptions ${ARGN})
  target_sources(bitsieve_engine PRIVATE $<TARGET_OBJECTS:${target}>)
  set_property(GLOBAL APPEND PROPERTY BITSIEVE_BACK_ENDS ${name})
endfunction()

bitsieve_add_back_end(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  bitsieve_add_back_end(avx2 ${avx2_flags})
  bitsieve_add_back_end(avx512 ${avx2_flags} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
                        -mavx512ifma -mavx512vbmi -mavx512vbmi2 -mavx512vpopcntdq)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  bitsieve_add_back_end(neon)
endif()
