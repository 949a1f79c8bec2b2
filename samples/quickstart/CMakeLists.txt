cmake_minimum_required(VERSION 3.22)
project(Quickstart LANGUAGES CXX)

if(NOT TARGET proctor::gtest_main)
  find_package(Proctor CONFIG REQUIRED)
endif()

add_executable(stack_tests stack_tests.cpp)
target_compile_options(stack_tests PRIVATE -g -Og)  # For files and lines in stacks.
target_link_libraries(stack_tests PRIVATE proctor::gtest_main)  # Was GTest::gtest_main.
