# The command is a program of its own, so it can use the system's pugixml under its own name.
if(NOT PROCTOR_DOWNLOAD STREQUAL "all" AND NOT TARGET pugixml::pugixml)
  find_package(pugixml QUIET)
endif()
set(pugixml pugixml::pugixml)
if(NOT TARGET ${pugixml})
  proctor_download(source pugixml pugixml libpugixml-dev)
  set(pugixml proctor_pugixml)
  add_library(${pugixml} STATIC "${source}/src/pugixml.cpp")
  target_include_directories(${pugixml} SYSTEM PUBLIC "${source}/src")
endif()

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cpp)
add_executable(proctor_command ${cli_sources})
add_executable(proctor::proctor ALIAS proctor_command)
proctor_set_own_options(proctor_command)
proctor_compile_by_folder(proctor_command)
set_target_properties(proctor_command PROPERTIES
  OUTPUT_NAME proctor EXPORT_NAME proctor RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_options(proctor_command PRIVATE -fexceptions -frtti)
target_include_directories(proctor_command PRIVATE .. "${PROJECT_SOURCE_DIR}/extensions")
target_link_libraries(proctor_command PRIVATE
  proctor::azdo proctor::ctrf proctor::github proctor::history proctor::html proctor::junit
  proctor::trx proctor::core proctor_libraries ${pugixml})
if(PROCTOR_INSTALL)
  install(TARGETS proctor_command EXPORT ProctorTargets)
endif()
