# What `cpack` makes.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME proctor)
set(CPACK_PACKAGE_FILE_NAME
  "proctor-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_VENDOR Proctor)
set(CPACK_PACKAGE_CONTACT "Proctor" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION "It runs tests of GoogleTest, Catch2, doctest and Boost.Test under
supervision, and keeps their results when a process dies.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/build/" "/node_modules/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded when first needed, so nothing in the files tells of them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, libdw1, libsqlite3-0")

include(CPack)
