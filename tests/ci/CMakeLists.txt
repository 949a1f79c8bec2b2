file(GLOB ci_tests CONFIGURE_DEPENDS *.test.mjs)
foreach(script IN LISTS ci_tests)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME CiServices.${name} COMMAND node "${script}")
  set_tests_properties(CiServices.${name} PROPERTIES
    TIMEOUT 600 ENVIRONMENT "PROCTOR_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
# This one needs the specification, and says so when it has none.
set_tests_properties(CiServices.azure_service PROPERTIES SKIP_RETURN_CODE 77)
