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

# Whether a target in `directory` or below links proctor::NAME or proctor::NAME_main.
function(proctor_is_linked result name directory)
  set(${result} TRUE PARENT_SCOPE)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(own ${target} LINK_LIBRARIES)
    get_target_property(passed_on ${target} INTERFACE_LINK_LIBRARIES)
    if("${own};${passed_on}" MATCHES "proctor::${name}")
      return()
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    proctor_is_linked(is_linked ${name} "${child}")
    if(is_linked)
      return()
    endif()
  endforeach()
  set(${result} FALSE PARENT_SCOPE)
endfunction()

# Links the adapter NAME with the project's `framework` target. If the project has none in sight,
# the remaining arguments find it, but only for a project that uses the adapter.
function(proctor_link_framework name framework)
  if(NOT TARGET ${framework})
    if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
      string(JOIN " " arguments ${ARGV})
      cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
        CALL proctor_link_framework ${arguments})")
      return()
    endif()
    proctor_is_linked(is_linked ${name} "${CMAKE_SOURCE_DIR}")
    if(NOT is_linked)
      set_target_properties(proctor_${name} proctor_${name}_main PROPERTIES
        EXPORT_COMPILE_COMMANDS OFF)
      return()
    endif()
    find_package(${ARGN} QUIET)
    if(NOT TARGET ${framework})
      return()  # The project may have a copy of the framework's header, and no target for it.
    endif()
  endif()
  target_link_libraries(proctor_${name} PUBLIC ${framework})
  get_target_property(type ${framework} TYPE)
  if(name STREQUAL "catch2" AND type STREQUAL "INTERFACE_LIBRARY")
    target_compile_definitions(proctor_catch2 PRIVATE PROCTOR_CATCH2_V2)
  endif()
endfunction()

function(proctor_link_platform name)
  target_link_libraries(proctor_${name} PUBLIC ${ARGN} proctor::platform)
  target_compile_definitions(proctor_${name} PRIVATE
    PROCTOR_PREFIX_ONLY=$<BOOL:${PROCTOR_PREFIX_ONLY}>)
endfunction()

# proctor::NAME and proctor::NAME_main, from the adapter in `folder`.
function(proctor_add_roster_adapter name folder)
  proctor_add_adapter(${name} ${folder}/adapter/${folder}.cpp)
  proctor_link_platform(${name})
  proctor_add_adapter(${name}_main common/adapter/ready_made_main.cpp)
  target_compile_definitions(proctor_${name}_main PRIVATE PROCTOR_ADAPTER=${folder})
  target_link_libraries(proctor_${name}_main PUBLIC proctor_${name})
endfunction()

# What an adapter needs: the core and the chosen extensions.
add_library(proctor_platform INTERFACE)
add_library(proctor::platform ALIAS proctor_platform)
proctor_chosen_extensions(proctor_extension_targets)
target_link_libraries(proctor_platform INTERFACE ${proctor_extension_targets} proctor::core)

proctor_add_adapter(gtest
  gtest/adapter/assignments.cpp gtest/adapter/exit_check.cpp gtest/adapter/listener.cpp
  gtest/adapter/own_report.cpp gtest/adapter/run.cpp gtest/adapter/selection.cpp)
proctor_add_adapter(gtest_main gtest/adapter/gtest_main.cpp)
proctor_add_adapter(gmock_main gtest/adapter/gmock_main.cpp)

proctor_link_platform(gtest proctor::gtest_support)
target_link_libraries(proctor_gtest_main PUBLIC proctor_gtest)
target_link_libraries(proctor_gmock_main PUBLIC proctor_gtest)
cmake_language(DEFER CALL proctor_link_googletest)

proctor_add_roster_adapter(catch2 catch2)
cmake_language(DEFER CALL proctor_link_framework catch2 Catch2::Catch2 Catch2)

proctor_add_roster_adapter(doctest doctest)
cmake_language(DEFER CALL proctor_link_framework doctest doctest::doctest doctest)

proctor_add_roster_adapter(boost_test boost_test)
# BOOST_TEST_MODULE then still names the module, but brings no main.
target_compile_definitions(proctor_boost_test INTERFACE BOOST_TEST_NO_MAIN)
target_link_options(proctor_boost_test INTERFACE "LINKER:--wrap=_ZN5boost5debug14under_debuggerEv")
cmake_language(DEFER CALL proctor_link_framework
  boost_test Boost::unit_test_framework Boost COMPONENTS unit_test_framework)

cmake_policy(POP)
