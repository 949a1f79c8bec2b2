find_package(GTest REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)

include(GoogleTest)

add_subdirectory(programs)

function(proctor_add_test_executable name)
  add_executable(${name} ${ARGN})
  proctor_set_own_options(${name})
  proctor_compile_by_folder(${name})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  # The tests judge Proctor, so GoogleTest's own main judges them.
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main)
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
proctor_set_own_options(test_support)
proctor_compile_by_folder(test_support)
target_compile_options(test_support PRIVATE -O1)
target_include_directories(test_support PRIVATE .)
target_link_libraries(test_support PUBLIC pugixml::pugixml GTest::gmock)
target_compile_definitions(test_support PRIVATE
  PROGRAM_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}/programs"
  SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
  BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
proctor_add_test_executable(unit_tests ${unit_sources})
target_include_directories(unit_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
get_property(bundled_extensions GLOBAL PROPERTY proctor_bundled_extensions)
list(TRANSFORM bundled_extensions PREPEND proctor::)
target_link_libraries(unit_tests PRIVATE
  proctor::gtest_support ${bundled_extensions} proctor::core proctor_libraries)

file(GLOB end_to_end_sources CONFIGURE_DEPENDS end_to_end/*.cpp)
proctor_add_test_executable(end_to_end_tests ${end_to_end_sources})
add_dependencies(end_to_end_tests stack_tests test_programs)

if(PROCTOR_BUILD_COMMAND)
  add_subdirectory(ci)
  add_subdirectory(cli)
endif()

# These judge Proctor by programs and tools that a sanitizer in all of the build would disturb.
if(CMAKE_CXX_FLAGS MATCHES "sanitize")
  add_test(NAME UpstreamAndConsumers.NeedABuildWithoutSanitizers COMMAND false)
  set_tests_properties(UpstreamAndConsumers.NeedABuildWithoutSanitizers PROPERTIES DISABLED ON)
else()
  add_subdirectory(upstream)
  add_subdirectory(consumers)
endif()
add_subdirectory(frameworks)
add_subdirectory(html)
add_subdirectory(benchmarks)
