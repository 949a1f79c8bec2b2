# GoogleTest's and GoogleMock's own tests, built where their package put them.
set(PROCTOR_GOOGLETEST_SOURCE "/usr/src/googletest" CACHE PATH "Sources of the linked GoogleTest")
option(PROCTOR_ALL_UPSTREAM_SUITES "Also build the upstream suites that compile slowly" OFF)

set(gtest "${PROCTOR_GOOGLETEST_SOURCE}/googletest")
set(gmock "${PROCTOR_GOOGLETEST_SOURCE}/googlemock")

add_library(upstream_own_main OBJECT own_main.cpp)
proctor_set_own_options(upstream_own_main)
target_link_libraries(upstream_own_main PUBLIC proctor::gtest)
target_link_options(upstream_own_main INTERFACE
  "LINKER:--wrap=main,--wrap=_ZN7testing8UnitTest3RunEv")

proctor_add_test_executable(upstream_tests verdicts_test.cpp)
target_include_directories(upstream_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set(suite_list "${CMAKE_CURRENT_BINARY_DIR}/suites.inc")
if(PROCTOR_LINT)
  file(CONFIGURE OUTPUT "${suite_list}" CONTENT "\"gtest_all_test\"\n")
  return()
endif()

# Compiles NAME.cc and the other sources once, and links them with Proctor as proctor/NAME.
# MAIN is gtest_main, gmock_main or own_main.
function(upstream_program name main)
  set(sources ${name} ${ARGN})
  list(TRANSFORM sources APPEND .cc)
  if(name MATCHES "^gmock")
    list(TRANSFORM sources PREPEND "${gmock}/test/")
  else()
    list(TRANSFORM sources PREPEND "${gtest}/test/")
  endif()
  add_library(${name}_objects OBJECT ${sources})
  target_include_directories(${name}_objects PRIVATE "${gtest}" "${gmock}")
  target_compile_options(${name}_objects PRIVATE -O0 -g0 -UNDEBUG -w)
  target_link_libraries(${name}_objects PUBLIC GTest::gmock Threads::Threads)
  if(main STREQUAL "own_main")
    link_upstream(${name} proctor upstream_own_main)
  else()
    link_upstream(${name} proctor proctor::${main})
  endif()
endfunction()

function(link_upstream name folder)
  add_executable(${name}_${folder})
  set_target_properties(${name}_${folder} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
  target_link_libraries(${name}_${folder} PRIVATE ${name}_objects ${ARGN})
  add_dependencies(upstream_tests ${name}_${folder})
endfunction()

# Also links plain/NAME, without Proctor, for verdicts_test.cpp to compare with.
macro(upstream_suite name main)
  upstream_program(${ARGV})
  if(${main} STREQUAL "own_main")
    link_upstream(${name} plain)
  else()
    link_upstream(${name} plain GTest::${main})
  endif()
  string(APPEND suites "\"${name}\",\n")
endmacro()

function(upstream_script name)
  add_test(NAME UpstreamScript.${name}
    COMMAND python3 -B "${gtest}/test/${name}.py"
            "--build_dir=${CMAKE_CURRENT_BINARY_DIR}/proctor" ${ARGN})
  set_tests_properties(UpstreamScript.${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROCTOR_GOOGLETEST_SOURCE}" TIMEOUT 600)
endfunction()

# gtest_all_test joins a dozen files, gtest_unittest among them.
foreach(name
    gtest_all_test googletest-death-test-test googletest-printers-test gtest_main_unittest
    gtest_sole_header_test)
  upstream_suite(${name} gtest_main)
endforeach()
foreach(name
    gmock-cardinalities_test gmock-internal-utils_test gmock-nice-strict_test gmock-port_test
    gmock-pp-string_test gmock_ex_test gmock_test)
  upstream_suite(${name} gmock_main)
endforeach()
foreach(name
    gmock-spec-builders_test gmock_stress_test googletest-death-test_ex_test
    googletest-listener-test gtest-unittest-api_test gtest_assert_by_exception_test
    gtest_environment_test gtest_premature_exit_test gtest_repeat_test gtest_stress_test)
  upstream_suite(${name} own_main)
endforeach()
target_compile_definitions(googletest-death-test_ex_test_objects PRIVATE
  GTEST_ENABLE_CATCH_EXCEPTIONS_=1)
upstream_suite(googletest-param-test-test own_main googletest-param-test2-test)

if(PROCTOR_ALL_UPSTREAM_SUITES)
  foreach(name
      actions function-mocker matchers-arithmetic matchers-comparisons matchers-containers
      matchers-misc more-actions)
    upstream_suite(gmock-${name}_test gmock_main)
  endforeach()
  upstream_suite(gmock_link_test gmock_main gmock_link2_test)
endif()
file(CONFIGURE OUTPUT "${suite_list}" CONTENT "${suites}")

# The Python tests, and the programs that they run.
foreach(name
    googletest-break-on-failure-unittest googletest-failfast-unittest googletest-filter-unittest
    googletest-global-environment-unittest googletest-list-tests-unittest googletest-shuffle-test
    gtest_list_output_unittest)
  upstream_program(${name}_ own_main)
  upstream_script(${name})
endforeach()
foreach(name googletest-setuptestsuite-test gtest_testbridge_test)
  upstream_program(${name}_ gtest_main)
  upstream_script(${name})
endforeach()

upstream_program(gtest_xml_outfile1_test_ gtest_main)
upstream_program(gtest_xml_outfile2_test_ gtest_main)
upstream_script(gtest_xml_outfiles_test)
upstream_script(googletest-json-outfiles-test)

upstream_program(gtest_xml_output_unittest_ own_main)
upstream_program(gtest_no_test_unittest own_main)
upstream_script(gtest_xml_output_unittest --no_stacktrace_support)
upstream_script(googletest-json-output-unittest --no_stacktrace_support)

upstream_program(gtest_skip_in_environment_setup_test own_main)
upstream_script(gtest_skip_environment_check_output_test)

# Its fourth test wants exit code 0 for an unknown flag.
upstream_program(gtest_help_test_ gtest_main)
upstream_script(gtest_help_test -k FullFlag -k RunsTests)
