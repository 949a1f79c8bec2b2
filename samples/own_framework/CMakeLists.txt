cmake_minimum_required(VERSION 3.22)
project(OwnFramework LANGUAGES CXX)

if(NOT TARGET proctor::platform)
  find_package(Proctor CONFIG REQUIRED)
endif()

add_library(tiny_main STATIC tiny_main.cpp)
target_link_libraries(tiny_main PUBLIC proctor::platform)

add_executable(tiny_tests tiny_tests.cpp)
target_link_libraries(tiny_tests PRIVATE tiny_main)
