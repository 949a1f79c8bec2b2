add_executable(staged_report staged_report.cpp)
proctor_set_own_options(staged_report)
target_compile_options(staged_report PRIVATE -O0)
target_include_directories(staged_report PRIVATE
  "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/extensions")
target_link_libraries(staged_report PRIVATE proctor::html)

add_test(NAME HtmlReport.InABrowser COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/report.test.mjs")
set_tests_properties(HtmlReport.InABrowser PROPERTIES
  TIMEOUT 600 ENVIRONMENT "PROCTOR_BUILD_DIR=${PROJECT_BINARY_DIR}")
