add_executable(mytests mytests.cpp own_arguments.cpp)
target_link_libraries(mytests PRIVATE proctor::gtest)
