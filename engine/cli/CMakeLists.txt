find_package(nlohmann_json REQUIRED)

# The benchmarks draw with it too.
add_library(bitsieve_chart OBJECT chart.cpp)
bitsieve_configure(bitsieve_chart)
target_link_libraries(bitsieve_chart PUBLIC fmt::fmt)

add_executable(
  bitsieve
  call.cpp
  commands.cpp
  figures.cpp
  filter_commands.cpp
  filter_reports.cpp
  help.cpp
  key_commands.cpp
  main.cpp
  names.cpp
  options.cpp
  row_commands.cpp
  stats_json.cpp
  terminal.cpp
  values.cpp)
bitsieve_configure(bitsieve)
target_link_libraries(bitsieve PRIVATE bitsieve::engine bitsieve_chart fmt::fmt nlohmann_json::nlohmann_json)
