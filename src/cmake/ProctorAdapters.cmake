# A framework has no stable ABI, so its adapter is compiled in the user's build, once, against the
# user's own copy.
if(TARGET proctor_gtest)
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

set(PROCTOR_EXTENSIONS "all" CACHE STRING "Extensions that the adapters bring: all, none or a list")
option(PROCTOR_PREFIX_ONLY "Leave every option but --proctor-NAME to the tests" OFF)

function(proctor_chosen_extensions result)
  get_property(bundled GLOBAL PROPERTY proctor_bundled_extensions)
  set(chosen ${PROCTOR_EXTENSIONS})
  if(chosen STREQUAL "all")
    set(chosen ${bundled})
  elseif(chosen STREQUAL "none")
    set(chosen "")
  endif()
  foreach(name IN LISTS chosen)
    if(NOT name IN_LIST bundled)
      message(FATAL_ERROR "PROCTOR_EXTENSIONS names '${name}', which is not one of: ${bundled}")
    endif()
  endforeach()
  list(TRANSFORM chosen PREPEND proctor::)
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

function(proctor_add_adapter name)
  list(TRANSFORM ARGN PREPEND "${proctor_adapter_directory}/")
  add_library(proctor_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  add_library(proctor::${name} ALIAS proctor_${name})
  # As one unit, which reads the framework's headers once.
  set_target_properties(proctor_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON)
endfunction()

# The project may declare its GoogleTest after Proctor, so look for it as late as possible.
function(proctor_link_googletest)
  if(NOT TARGET GTest::gtest)
    if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
      cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL proctor_link_googletest)
      return()
    endif()
    find_package(GTest QUIET)
  endif()
  if(TARGET GTest::gtest)
    target_link_libraries(proctor_gtest PUBLIC GTest::gtest)
  endif()
  if(TARGET GTest::gmock)
    target_link_libraries(proctor_gmock_main PUBLIC GTest::gmock)
  endif()
endfunction()

proctor_add_adapter(gtest
  gtest/adapter/assignments.cpp gtest/adapter/exit_check.cpp gtest/adapter/listener.cpp
  gtest/adapter/own_report.cpp gtest/adapter/run.cpp gtest/adapter/selection.cpp)
proctor_add_adapter(gtest_main gtest/adapter/gtest_main.cpp)
proctor_add_adapter(gmock_main gtest/adapter/gmock_main.cpp)

proctor_chosen_extensions(proctor_extension_targets)
target_link_libraries(proctor_gtest PUBLIC
  proctor::gtest_support ${proctor_extension_targets} proctor::core)
target_compile_definitions(proctor_gtest PRIVATE PROCTOR_PREFIX_ONLY=$<BOOL:${PROCTOR_PREFIX_ONLY}>)
target_link_libraries(proctor_gtest_main PUBLIC proctor_gtest)
target_link_libraries(proctor_gmock_main PUBLIC proctor_gtest)
cmake_language(DEFER CALL proctor_link_googletest)

cmake_policy(POP)
