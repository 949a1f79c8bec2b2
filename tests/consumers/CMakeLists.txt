# project/ and bazel/ are what a user would write. The tests install this build and use it there.
proctor_add_test_executable(consumer_tests consumer.cpp package_test.cpp tools_test.cpp)
target_compile_definitions(consumer_tests PRIVATE
  CMAKE_PROGRAM="${CMAKE_COMMAND}"
  CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}"
  GOOGLETEST_SOURCE="${PROCTOR_GOOGLETEST_SOURCE}")
if(NOT PROCTOR_LINT)
  add_dependencies(consumer_tests basic dying habits habits_plain)
endif()
