cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

find_package(Proctor CONFIG REQUIRED)
include(${PART}.cmake)
