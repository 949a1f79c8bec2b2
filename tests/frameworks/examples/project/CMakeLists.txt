cmake_minimum_required(VERSION 3.22)
project(Frameworks LANGUAGES CXX)
enable_testing()

find_package(Proctor CONFIG REQUIRED)
find_package(Catch2 REQUIRED)
find_package(doctest REQUIRED)
# Proctor looks for Boost.Test, because this project does not.
string(APPEND CMAKE_CXX_FLAGS " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror")

foreach(framework boost_test catch2 doctest)
  add_executable(${framework}_cases ../../programs/${framework}_cases.cpp)
  target_link_libraries(${framework}_cases PRIVATE proctor::${framework}_main)
  add_test(NAME ${framework}_report
    COMMAND ${framework}_cases --report-trx --crashdump --filter-uid Common.First)
endforeach()

target_compile_definitions(boost_test_cases PRIVATE BOOST_TEST_MODULE=Named)
include(Catch)
catch_discover_tests(catch2_cases TEST_SPEC "[common]")
include(doctest)
doctest_discover_tests(doctest_cases TEST_SPEC -ts=Common -tce=odd*)
