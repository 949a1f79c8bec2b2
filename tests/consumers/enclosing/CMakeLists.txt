# A project that builds Proctor along with its tests.
cmake_minimum_required(VERSION 3.22)
project(Enclosing VERSION 2.0 DESCRIPTION "Encloses Proctor" LANGUAGES CXX)
include(CTest)
include(FetchContent)

set(CMAKE_CXX_STANDARD 17)
add_compile_options(-fno-exceptions -fno-rtti)
set(PROCTOR_EXTENSIONS crashdump trx)

# A header of the same name as one of Proctor's.
file(CONFIGURE OUTPUT include/os/system.hpp CONTENT "#error This is the project's.\n")
include_directories("${CMAKE_BINARY_DIR}/include")

function(write_settings file)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(BUILD|CMAKE|CPACK)_")
  list(FILTER names EXCLUDE REGEX "^CMAKE_(MATCH|PARENT_LIST)_")
  set(text "")
  foreach(name IN LISTS names)
    string(APPEND text "${name}=${${name}}\n")
  endforeach()
  file(WRITE "${CMAKE_BINARY_DIR}/${file}" "${text}")
endfunction()

if(GOOGLETEST_FIRST)
  add_subdirectory("${GOOGLETEST_SOURCE}" googletest EXCLUDE_FROM_ALL)
endif()

write_settings(before.txt)
if(PROCTOR_URL)
  FetchContent_Declare(Proctor GIT_REPOSITORY "${PROCTOR_URL}" GIT_TAG main
    SOURCE_DIR "${PROCTOR_SOURCE}" BINARY_DIR "${CMAKE_BINARY_DIR}/proctor")
  FetchContent_MakeAvailable(Proctor)
else()
  add_subdirectory("${PROCTOR_SOURCE}" proctor)
endif()
write_settings(after.txt)

if(NOT GOOGLETEST_FIRST)
  add_subdirectory("${GOOGLETEST_SOURCE}" googletest EXCLUDE_FROM_ALL)
endif()

add_executable(mytests mytests.cpp)
target_link_libraries(mytests PRIVATE proctor::gtest_main)
set_target_properties(mytests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
proctor_add_tests(mytests ${CONFIG_ARGUMENTS} ARGS --filter-uid Shop.Opens)
