# The library, its headers, and the two ways to find them. The command's own rules are beside it.
include(CMakePackageConfigHelpers)

install(TARGETS bitsieve_engine EXPORT bitsieve-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/bitsieve TYPE INCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

get_target_property(library_type bitsieve_engine TYPE)
string(COMPARE EQUAL ${library_type} STATIC_LIBRARY library_is_static)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/bitsieve)
install(EXPORT bitsieve-targets NAMESPACE bitsieve:: DESTINATION ${package_dir})
configure_package_config_file(cmake/bitsieve-config.cmake.in bitsieve-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(bitsieve-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/bitsieve-config.cmake ${PROJECT_BINARY_DIR}/bitsieve-config-version.cmake
        DESTINATION ${package_dir})

# Relative to the file itself, so that it is right under any prefix.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(library_is_static)
  list(JOIN BITSIEVE_PKG_CONFIG_MODULES " " pc_requires)
  string(APPEND pc_requires " tbb fmt")
  set(pc_libraries -lbz2)
endif()
configure_file(cmake/bitsieve.pc.in bitsieve.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/bitsieve.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
