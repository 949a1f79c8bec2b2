file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  adapting/*.cpp controller/*.cpp host/*.cpp journal/*.cpp os/*.cpp schedule/*.cpp selection/*.cpp settings/*.cpp startup/*.cpp
  state/*.cpp terminal/*.cpp text/*.cpp)
proctor_add_library(core ${core_sources})
# Each of these has a heavy library to itself, and seldom changes.
set_source_files_properties(settings/command_line.cpp terminal/diagnostic_log.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(proctor_core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE .)
target_compile_features(proctor_core INTERFACE cxx_std_17)
target_link_libraries(proctor_core PRIVATE ${CMAKE_DL_LIBS})

# It must stay an object of its own, which the linker normally leaves out.
include(cmake/OtherVersions.cmake)
proctor_list_other_versions(versions/other_versions.inc)
target_sources(proctor_core PRIVATE versions/other_versions.cpp)
set_source_files_properties(versions/other_versions.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/versions")

# The part of the GoogleTest adapter that does not touch GoogleTest.
file(GLOB gtest_support_sources CONFIGURE_DEPENDS frameworks/gtest/*.cpp)
proctor_add_library(gtest_support ${gtest_support_sources})
target_include_directories(proctor_gtest_support PRIVATE .)
target_link_libraries(proctor_gtest_support PUBLIC proctor::core)
