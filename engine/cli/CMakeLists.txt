find_package(nlohmann_json REQUIRED)

# The benchmarks draw with it too.
add_library(bitsieve_chart OBJECT chart.cpp)
bitsieve_configure(bitsieve_chart)
target_link_libraries(bitsieve_chart PUBLIC fmt::fmt)

# The tests link these with another start.
add_library(
  bitsieve_command OBJECT
  call.cpp
  cluster_task.cpp
  commands.cpp
  completions.cpp
  figures.cpp
  filter_commands.cpp
  filter_reports.cpp
  help.cpp
  key_commands.cpp
  main.cpp
  man_page.cpp
  names.cpp
  options.cpp
  row_commands.cpp
  stats_json.cpp
  terminal.cpp
  values.cpp)
bitsieve_configure(bitsieve_command)
target_link_libraries(bitsieve_command PUBLIC bitsieve::engine fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

add_executable(bitsieve)
bitsieve_configure(bitsieve)
target_link_libraries(bitsieve PRIVATE bitsieve_command bitsieve_chart)
if(NOT BUILD_SHARED_LIBS)
  # It is installed where the compiler is not, and a distribution's C++ library may be older than the compiler's.
  # oneTBB and fmt then use this copy too. The sanitizers need the shared one.
  target_link_options(bitsieve PRIVATE $<$<NOT:$<CONFIG:Checked>>:-static-libstdc++>)
endif()

if(NOT BITSIEVE_INSTALL)
  return()
endif()

if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH bin_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET bitsieve APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_library})
endif()
install(TARGETS bitsieve)

# The command prints these itself, so a cross build has them only with an emulator.
function(bitsieve_install_generated what name destination)
  if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_custom_command(TARGET bitsieve POST_BUILD COMMAND bitsieve --generate ${what} >generated.${what})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/generated.${what} DESTINATION ${destination} RENAME ${name})
  endif()
endfunction()
bitsieve_install_generated(man bitsieve.1 ${CMAKE_INSTALL_MANDIR}/man1)
bitsieve_install_generated(bash bitsieve ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
bitsieve_install_generated(zsh _bitsieve ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
bitsieve_install_generated(fish bitsieve.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
