string(APPEND CMAKE_CXX_FLAGS " ${warnings}")
find_package(GTest REQUIRED)

# The library takes GoogleTest from the executable, so that there is one list of tests.
add_library(shared_tests SHARED mytests.cpp)
target_include_directories(shared_tests PRIVATE
  $<TARGET_PROPERTY:proctor::gtest,INTERFACE_INCLUDE_DIRECTORIES>)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(mytests empty.cpp)
target_link_options(mytests PRIVATE LINKER:--no-as-needed)
target_link_libraries(mytests PRIVATE shared_tests proctor::gtest_main)
