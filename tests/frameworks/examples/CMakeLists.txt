# Each framework's own examples, built where its package put them, with and without Proctor.
# Boost's are in the package libboost1.74-doc.
set(doctest_examples /usr/share/doc/doctest-dev/examples/all_features)
set(catch2_examples /usr/share/doc/catch2/examples)
set(boost_examples /usr/share/doc/libboost1.74-doc/examples/libs/test/example)

proctor_add_test_executable(example_tests verdicts_test.cpp)
target_include_directories(example_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

macro(add_example name adapter plain library)
  add_library(${name}_objects OBJECT ${ARGN})
  target_compile_options(${name}_objects PRIVATE -O0 -w)
  target_link_libraries(${name}_objects PRIVATE ${library})
  link_framework_program(${name} ${name}_objects proctor::${adapter}_main)
  link_framework_program(${name}_plain ${name}_objects ${plain})
  add_dependencies(example_tests ${name} ${name}_plain)
  string(APPEND examples "\"${name}\",\n")
endmacro()

file(GLOB sources "${doctest_examples}/*.cpp")
# The last of these needs a header that the package lacks.
list(FILTER sources EXCLUDE REGEX "/main.cpp|disabled|double_stringification")
add_example(doctest_all_features doctest plain_doctest doctest::doctest ${sources})

# Catch2's define its main themselves, which does nothing once its header has been read.
file(GLOB sources "${catch2_examples}/0[13]0-*.cpp" "${catch2_examples}/1*.cpp")
if(TARGET catch2_v3)
  file(CONFIGURE OUTPUT v3/catch2/catch.hpp CONTENT "#include <catch2/catch_test_macros.hpp>\n")
  add_example(catch2_v3_examples catch2_v3 plain_catch2_v3 catch2_v3 ${sources})
  target_include_directories(catch2_v3_examples_objects PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/v3")
endif()
file(GLOB more "${catch2_examples}/210-*.cpp" "${catch2_examples}/3?0-*.cpp"
  "${catch2_examples}/30[12]-*.cpp")
add_example(catch2_examples catch2 plain_catch2 Catch2::Catch2 ${sources} ${more})
target_compile_options(catch2_examples_objects PRIVATE
  -DCATCH_CONFIG_EXTERNAL_INTERFACES -include catch2/catch.hpp)

# Boost's are written for its static library, which brings their main.
find_library(static_boost libboost_unit_test_framework.a REQUIRED)
proctor_add_roster_adapter(static_boost boost_test)
target_link_libraries(proctor_static_boost PUBLIC "${static_boost}")
get_target_property(wrap proctor_boost_test INTERFACE_LINK_OPTIONS)
target_link_options(proctor_static_boost INTERFACE "${wrap}")
foreach(number 01 03 04 05 06 07 08 11)
  add_example(boost_${number} static_boost "${static_boost}" Boost::headers
    "${boost_examples}/unit_test_example_${number}.cpp")
endforeach()
add_example(boost_09 static_boost "${static_boost}" Boost::headers
  "${boost_examples}/unit_test_example_09_1.cpp" "${boost_examples}/unit_test_example_09_2.cpp")
foreach(name filtering test_case_template)
  add_example(boost_${name} static_boost "${static_boost}" Boost::headers
    "${boost_examples}/${name}_example.cpp")
endforeach()
file(CONFIGURE OUTPUT examples.inc CONTENT "${examples}")

add_test(NAME Frameworks.InstallProctor
  COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix prefix)
add_test(NAME Frameworks.WorkFromTheInstalledPackage
  COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/project" project
          --build-generator Ninja
          --build-options "-DCMAKE_PREFIX_PATH=${CMAKE_CURRENT_BINARY_DIR}/prefix"
          --test-command "${CMAKE_CTEST_COMMAND}" --no-tests=error)
set_tests_properties(Frameworks.InstallProctor PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(Frameworks.WorkFromTheInstalledPackage PROPERTIES FIXTURES_REQUIRED installed)
