find_package(Boost REQUIRED COMPONENTS unit_test_framework)
find_package(Catch2 2 REQUIRED)
find_package(doctest REQUIRED)

# Its package has the same targets as v2's, so it gets an adapter of its own here.
set(PROCTOR_CATCH2_V3_PREFIX "${PROJECT_SOURCE_DIR}/build/catch2-v3" CACHE PATH
  "Where Catch2 v3 is installed")
foreach(name Catch2 Catch2Main)
  find_library(v3_${name} ${name} PATHS "${PROCTOR_CATCH2_V3_PREFIX}/lib" NO_DEFAULT_PATH NO_CACHE)
endforeach()
set(frameworks boost_test catch2 doctest)
if(v3_Catch2)
  add_library(catch2_v3 INTERFACE)
  target_include_directories(catch2_v3 SYSTEM INTERFACE "${PROCTOR_CATCH2_V3_PREFIX}/include")
  target_link_libraries(catch2_v3 INTERFACE "${v3_Catch2}")
  # It may need a newer C++ library than the compiler's, and has that beside it.
  target_link_options(catch2_v3 INTERFACE "LINKER:--allow-shlib-undefined")
  proctor_add_roster_adapter(catch2_v3 catch2)
  target_link_libraries(proctor_catch2_v3 PUBLIC catch2_v3)
  list(APPEND frameworks catch2_v3)
endif()

# Each framework under its own main, to compare with.
function(add_plain_main name library text)
  file(CONFIGURE OUTPUT plain_${name}.cpp CONTENT "${text}")
  add_library(plain_${name} STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/plain_${name}.cpp")
  target_link_libraries(plain_${name} PUBLIC ${library})
  set_target_properties(plain_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

set(doctest_main "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
add_plain_main(doctest doctest::doctest "${doctest_main}")
target_compile_options(plain_doctest PRIVATE -O0)
add_plain_main(boost_test Boost::unit_test_framework
  "#define BOOST_TEST_MAIN\n#include <boost/test/unit_test.hpp>\n")
add_library(plain_catch2 INTERFACE)
target_link_libraries(plain_catch2 INTERFACE Catch2::Catch2WithMain)
if(v3_Catch2)
  add_library(plain_catch2_v3 INTERFACE)
  target_link_libraries(plain_catch2_v3 INTERFACE "${v3_Catch2Main}" catch2_v3)
endif()

file(GLOB framework_test_sources CONFIGURE_DEPENDS *.cpp)
proctor_add_test_executable(framework_tests ${framework_test_sources})
proctor_compile_by_folder(framework_tests)
target_compile_definitions(framework_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}"
  CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}"
  CATCH2_V2_DIRECTORY="${Catch2_DIR}" DOCTEST_DIRECTORY="${doctest_DIR}"
  CATCH2_V3_DIRECTORY="${PROCTOR_CATCH2_V3_PREFIX}/lib/cmake/Catch2")

function(link_framework_program name objects)
  add_executable(${name} $<TARGET_OBJECTS:${objects}>)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/programs")
  target_link_libraries(${name} PRIVATE ${ARGN} Threads::Threads)
  add_dependencies(framework_tests ${name})
endfunction()

set(library_boost_test Boost::unit_test_framework)
set(library_catch2 Catch2::Catch2)
set(library_catch2_v3 catch2_v3)
set(library_doctest doctest::doctest)
set(library_gtest GTest::gtest)

# One object file for each framework. Its function `own_main` is the main of NAME_own_main.
foreach(framework IN LISTS frameworks ITEMS gtest)
  string(REPLACE "_v3" "" source ${framework})
  set(name ${framework}_cases)
  add_library(${name}_objects OBJECT programs/${source}_cases.cpp)
  proctor_set_own_options(${name}_objects)
  target_compile_options(${name}_objects PRIVATE -g1 -O0 -ffunction-sections)
  target_include_directories(${name}_objects PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${name}_objects PRIVATE ${library_${framework}})
  link_framework_program(${name} ${name}_objects proctor::${framework}_main)
  link_framework_program(${name}_own_main ${name}_objects proctor::${framework}
    -Wl,--defsym=main=own_main)
  if(framework STREQUAL "gtest")
    link_framework_program(${name}_plain ${name}_objects GTest::gtest_main -Wl,--gc-sections)
    continue()
  endif()
  link_framework_program(${name}_plain ${name}_objects plain_${framework} -Wl,--gc-sections)
  target_link_libraries(proctor_${framework} PUBLIC ${library_${framework}})
  proctor_set_own_options(proctor_${framework})
  # As in a project that has not moved on.
  set_target_properties(proctor_${framework} PROPERTIES CXX_STANDARD 17)
  # Optimised, the frameworks take minutes to compile.
  target_compile_options(proctor_${framework} PRIVATE -O0)
endforeach()

add_subdirectory(timed EXCLUDE_FROM_ALL)
if(PROCTOR_ALL_UPSTREAM_SUITES)
  add_subdirectory(examples)
endif()
