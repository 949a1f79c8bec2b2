string(APPEND CMAKE_CXX_FLAGS " ${warnings}")
add_subdirectory("${SAMPLES}/own_extension" own_extension)
add_subdirectory("${SAMPLES}/own_framework" own_framework)
target_link_libraries(tiny_tests PRIVATE failure_list)

# The version header of a release to come, which hides the installed one.
file(READ "${CMAKE_PREFIX_PATH}/include/proctor/version.hpp" header)
string(REGEX REPLACE "\"[0-9.]+\"" "\"1.7.0\"" header "${header}")
string(REGEX REPLACE "v[0-9]+_[0-9]+" "v1_7" header "${header}")
file(CONFIGURE OUTPUT later/proctor/version.hpp CONTENT "${header}")

function(add_with_later_extension name source)
  add_executable(${name} EXCLUDE_FROM_ALL "${source}" "${SAMPLES}/own_framework/tiny_tests.cpp")
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} BEFORE PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/later")
  target_link_libraries(${name} PRIVATE tiny_main)
endfunction()
add_with_later_extension(later_failure_list "${SAMPLES}/own_extension/failure_list.cpp")
add_with_later_extension(later_idle idle_extension.cpp)
