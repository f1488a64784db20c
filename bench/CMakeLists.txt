find_package(fmt REQUIRED)

add_executable(bitsieve-generate generate.cpp)
bitsieve_configure(bitsieve-generate)
target_link_libraries(bitsieve-generate PRIVATE bitsieve::engine fmt::fmt)
