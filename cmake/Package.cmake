# The .deb and the source archive.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The bitsieve project")
set(CPACK_PACKAGE_DESCRIPTION
    "Intersects, counts and deduplicates text, integers and columns of tables within\na memory cap. This package has the command and the C++23 library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(library_is_static)
  # Only for linking it.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libbz2-dev, libfmt-dev, liblzma-dev, libtbb-dev, libutf8proc-dev, libzstd-dev, pkg-config, zlib1g-dev")
else()
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
endif()

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME bitsieve-${PROJECT_VERSION})
string(REGEX REPLACE "[][.*+?^$()|]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(build[^/]*|\\.git|\\.ci|\\.cache)(/|$)" "/__pycache__/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
