string(APPEND CMAKE_CXX_FLAGS " ${warnings}")

add_executable(mytests mytests.cpp)
target_link_libraries(mytests PRIVATE proctor::gtest_main)

include(GoogleTest)
gtest_discover_tests(mytests)
