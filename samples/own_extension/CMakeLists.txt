cmake_minimum_required(VERSION 3.22)
project(OwnExtension LANGUAGES CXX)

if(NOT TARGET proctor::core)
  find_package(Proctor CONFIG REQUIRED)
endif()

# A test executable that links this library gains --failure-list.
add_library(failure_list STATIC failure_list.cpp)
target_compile_features(failure_list PRIVATE cxx_std_20)
target_link_libraries(failure_list PUBLIC proctor::core)
# Nothing calls into the library, so the linker must be told to keep it.
target_link_options(failure_list INTERFACE "LINKER:--undefined=proctor_extension_failure_list")
