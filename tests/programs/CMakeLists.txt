# Each file is a test executable such as a user would write, linked with proctor::gmock_main.
# A line "// Variants: ..." in it asks for more builds, each named FILE_VARIANT:
#   plain              with GoogleTest's own main, and PLAIN defined
#   asan, ubsan, tsan  with that sanitizer
#   optimised          with -O2
add_custom_target(test_programs)

set(options_asan -fsanitize=address)
set(options_ubsan -fsanitize=undefined)
set(options_tsan -fsanitize=thread)
set(options_optimised -O2)

function(add_program name source variant)
  # The address and thread sanitizers cannot share a process. Tests of such a variant say so.
  if((variant STREQUAL "asan" AND CMAKE_CXX_FLAGS MATCHES "sanitize=thread") OR
     (variant STREQUAL "tsan" AND CMAKE_CXX_FLAGS MATCHES "sanitize=address"))
    return()
  endif()
  add_executable(${name} ${source})
  add_dependencies(test_programs ${name})
  proctor_set_own_options(${name})
  target_compile_options(${name} PRIVATE -g -O0 -UNDEBUG ${options_${variant}})
  target_link_options(${name} PRIVATE ${options_${variant}})
  if(variant STREQUAL "plain")
    target_compile_definitions(${name} PRIVATE PLAIN)
    target_link_libraries(${name} PRIVATE GTest::gmock_main Threads::Threads)
  else()
    target_link_libraries(${name} PRIVATE proctor::gmock_main Threads::Threads)
  endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_program(${name} ${source} "")
  if(PROCTOR_LINT)
    continue()
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} line REGEX "^// Variants:")
  string(REGEX MATCHALL "plain|asan|ubsan|tsan|optimised" variants "${line}")
  foreach(variant IN LISTS variants)
    add_program(${name}_${variant} ${source} ${variant})
  endforeach()
endforeach()
