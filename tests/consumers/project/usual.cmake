# The adapter is compiled with the project's warnings.
string(APPEND CMAKE_CXX_FLAGS " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror")

add_executable(mytests mytests.cpp)
target_link_libraries(mytests PRIVATE proctor::gtest_main)

include(GoogleTest)
gtest_discover_tests(mytests)
