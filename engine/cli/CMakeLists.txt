find_package(nlohmann_json REQUIRED)

add_executable(bitsieve call.cpp commands.cpp help.cpp main.cpp options.cpp stats_json.cpp terminal.cpp values.cpp)
bitsieve_configure(bitsieve)
target_link_libraries(bitsieve PRIVATE bitsieve::engine fmt::fmt nlohmann_json::nlohmann_json)
