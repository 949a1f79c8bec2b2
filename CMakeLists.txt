cmake_minimum_required(VERSION 3.22)

file(STRINGS include/proctor/version.hpp version_line REGEX "define PROCTOR_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(Proctor VERSION ${version} DESCRIPTION "A test platform for C++" LANGUAGES CXX)

include(GNUInstallDirs)
include(src/cmake/Dependencies.cmake)
include(src/cmake/Targets.cmake)

add_subdirectory(src)
add_subdirectory(extensions)
# A project that builds Proctor along with its tests gets the command only if it asks.
option(PROCTOR_BUILD_COMMAND "Build and install the proctor command" ${PROJECT_IS_TOP_LEVEL})
if(PROCTOR_BUILD_COMMAND)
  add_subdirectory(src/cli)
endif()

set(proctor_adapter_directory "${PROJECT_SOURCE_DIR}/src/frameworks")
include(src/cmake/ProctorAdapters.cmake)
include(src/cmake/Install.cmake)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(samples/quickstart EXCLUDE_FROM_ALL)
  option(BUILD_TESTING "Build Proctor's own tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
