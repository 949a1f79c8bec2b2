cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)

if(CMAKE_CXX_STANDARD)
  add_compile_definitions(NEWER_STANDARD)
else()
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

# For the parts whose adapter is compiled with the project's warnings.
set(warnings "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror")

if(NOT PART STREQUAL "fifty")
  find_package(Proctor CONFIG REQUIRED)
endif()
include(${PART}.cmake)
