find_package(Catch2 REQUIRED)
add_executable(catch2_sample catch2/sample.cpp)
target_compile_options(catch2_sample PRIVATE -O0)
target_link_libraries(catch2_sample PRIVATE Catch2::Catch2WithMain)

file(GLOB cli_test_sources CONFIGURE_DEPENDS *.cpp)
proctor_add_test_executable(cli_tests ${cli_test_sources})
target_compile_definitions(cli_tests PRIVATE
  PROCTOR_COMMAND="$<TARGET_FILE:proctor_command>"
  CATCH2_SAMPLE="$<TARGET_FILE:catch2_sample>"
  CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}")
add_dependencies(cli_tests proctor_command catch2_sample basic crowd dying extended own_main)
if(NOT PROCTOR_LINT)
  add_dependencies(cli_tests basic_plain crowd_ubsan)
endif()
