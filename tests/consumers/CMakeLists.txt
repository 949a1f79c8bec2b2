# The folders are what a user would write. The tests install this build and use it there.
set(PROCTOR_NEWER_LIBRARIES "${PROJECT_SOURCE_DIR}/build/newer-libraries" CACHE PATH
  "Where a newer GoogleTest, fmt, spdlog, nlohmann/json, pugixml and SQLite are installed")

file(GLOB consumer_sources CONFIGURE_DEPENDS *.cpp)
proctor_add_test_executable(consumer_tests ${consumer_sources})
proctor_compile_by_folder(consumer_tests)
target_include_directories(consumer_tests PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(consumer_tests PRIVATE
  CMAKE_PROGRAM="${CMAKE_COMMAND}"
  CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}"
  CTEST_PROGRAM="${CMAKE_CTEST_COMMAND}"
  GOOGLETEST_SOURCE="${PROCTOR_GOOGLETEST_SOURCE}"
  LIBRARY_DIRECTORY="${CMAKE_INSTALL_LIBDIR}"
  NEWER_LIBRARIES="${PROCTOR_NEWER_LIBRARIES}")
if(NOT PROCTOR_LINT)
  add_dependencies(consumer_tests basic dying habits habits_plain)
endif()
