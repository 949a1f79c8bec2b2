option(PROCTOR_WARNINGS_AS_ERRORS "Stop Proctor's own build at a warning" OFF)

function(proctor_set_own_options target)
  if(NOT PROJECT_IS_TOP_LEVEL)
    # The enclosing project's folders could hide our headers, and its -Werror meet our warnings.
    set_target_properties(${target} PROPERTIES INCLUDE_DIRECTORIES "")
    target_compile_options(${target} PRIVATE -w)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>  # GCC 12 misjudges `"text" + std::string{}`.
    $<$<BOOL:${PROCTOR_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Compiles each folder as one unit, which parses its libraries' headers once and not for each file.
function(proctor_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(folder "${folder}" NAME)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# An installed static library, proctor::NAME.
function(proctor_add_library name)
  add_library(proctor_${name} STATIC ${ARGN})
  add_library(proctor::${name} ALIAS proctor_${name})
  proctor_set_own_options(proctor_${name})
  proctor_compile_by_folder(proctor_${name})
  set_target_properties(proctor_${name} PROPERTIES
    EXPORT_NAME ${name} VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(proctor_${name} PRIVATE
    -fexceptions -frtti -ffunction-sections -fno-semantic-interposition)
  target_link_libraries(proctor_${name} PRIVATE $<BUILD_INTERFACE:proctor_libraries>)
  if(PROCTOR_INSTALL)
    install(TARGETS proctor_${name} EXPORT ProctorTargets)
    set_property(GLOBAL APPEND PROPERTY proctor_installed_libraries ${name})
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(proctor_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# A bundled extension. It sees only the public headers, and registers itself when linked.
function(proctor_add_extension name)
  proctor_add_library(${name} ${ARGN})
  target_link_libraries(proctor_${name} PUBLIC proctor::core)
  target_link_options(proctor_${name} INTERFACE "LINKER:--undefined=proctor_extension_${name}")
  set_property(GLOBAL APPEND PROPERTY proctor_bundled_extensions ${name})
endfunction()
