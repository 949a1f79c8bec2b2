cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# The nearest testconfig.json in the sources, unless an executable finds that one by itself.
function(proctor_default_config result)
  set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  while(NOT EXISTS "${directory}/testconfig.json")
    cmake_path(GET directory PARENT_PATH directory)
    cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${directory}" is_in_project)
    cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${directory}" is_in_top_project)
    if(NOT (is_in_project OR is_in_top_project) OR directory STREQUAL "/")
      return()
    endif()
  endwhile()
  cmake_path(IS_PREFIX directory "${CMAKE_CURRENT_BINARY_DIR}" is_above_the_build)
  if(NOT is_above_the_build)
    set(${result} "${directory}/testconfig.json" PARENT_SCOPE)
  endif()
endfunction()

# A step of its own, so that an edit of the config is copied without a relink.
function(proctor_place_config target config)
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_testconfig$<CONFIG>.stamp")
  add_custom_command(OUTPUT "${stamp}" DEPENDS "${config}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "$<TARGET_FILE_DIR:${target}>"
    COMMAND "${CMAKE_COMMAND}" -E copy "${config}"
      "$<TARGET_FILE_DIR:${target}>/$<TARGET_FILE_NAME:${target}>.testconfig.json"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    COMMENT "Placing the config beside ${target}" VERBATIM)
  add_custom_target(${target}_testconfig DEPENDS "${stamp}")
  add_dependencies(${target} ${target}_testconfig)
endfunction()

# proctor_add_tests(target [CONFIG file] [ARGS argument...])
# Registers the executable as one CTest test of the same name, and places its config beside it.
function(proctor_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" CONFIG ARGS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "proctor_add_tests: expected CONFIG or ARGS, not: ${arg_UNPARSED_ARGUMENTS}")
  elseif("CONFIG" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "proctor_add_tests: CONFIG needs a file.")
  endif()
  set(type "")
  if(TARGET ${target})
    get_target_property(type ${target} TYPE)
  endif()
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "proctor_add_tests: '${target}' is not an executable target.")
  endif()

  if(NOT DEFINED arg_CONFIG)
    proctor_default_config(arg_CONFIG)
  endif()
  if(DEFINED arg_CONFIG)
    cmake_path(ABSOLUTE_PATH arg_CONFIG)
    get_source_file_property(is_generated "${arg_CONFIG}" GENERATED)
    if(NOT EXISTS "${arg_CONFIG}" AND NOT is_generated)
      message(FATAL_ERROR "proctor_add_tests: there is no config file ${arg_CONFIG}")
    endif()
    proctor_place_config(${target} "${arg_CONFIG}")
  endif()
  add_test(NAME ${target} COMMAND ${target} ${arg_ARGS})
endfunction()

cmake_policy(POP)
