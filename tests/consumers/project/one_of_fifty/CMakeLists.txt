find_package(Proctor CONFIG REQUIRED)
add_executable(tests_${number} ../mytests.cpp)
target_link_libraries(tests_${number} PRIVATE proctor::gtest_main)
