# For builds other than CMake's: proctor.pc, and each adapter as one file to compile.

function(proctor_install_pkg_config)
  get_property(extensions GLOBAL PROPERTY proctor_bundled_extensions)
  list(TRANSFORM extensions PREPEND "-Wl,--undefined=proctor_extension_")
  # A library is declared after those that it needs, but must be linked before them.
  get_property(libraries GLOBAL PROPERTY proctor_installed_libraries)
  list(REVERSE libraries)
  list(TRANSFORM libraries REPLACE "^.+$" "-lproctor_\\0")
  list(TRANSFORM CMAKE_DL_LIBS PREPEND -l)
  string(JOIN " " link_flags ${extensions} ${libraries} ${CMAKE_DL_LIBS})

  # Relative to the file itself, so that the prefix can be moved.
  set(here "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH include_directory "${here}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  file(RELATIVE_PATH data_directory "${here}" "${CMAKE_INSTALL_FULL_DATADIR}")
  configure_file(src/cmake/proctor.pc.in proctor.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/proctor.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# Installs `file`.cpp, which includes the sources of proctor::NAME for each further argument.
function(proctor_install_joined_adapter file framework)
  set(text "// proctor::${file}, as one file to compile with the settings of your tests.\n")
  string(APPEND text "#ifndef PROCTOR_PREFIX_ONLY\n#define PROCTOR_PREFIX_ONLY 0\n#endif\n"
    "#define PROCTOR_ADAPTER ${framework}\n")
  foreach(name IN LISTS ARGN)
    get_target_property(sources proctor_${name} SOURCES)
    foreach(source IN LISTS sources)
      file(RELATIVE_PATH source "${proctor_adapter_directory}" "${source}")
      string(APPEND text "#include \"${source}\"\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT adapters/${file}.cpp CONTENT "${text}")
  install(FILES "${PROJECT_BINARY_DIR}/adapters/${file}.cpp" DESTINATION "${adapter_directory}")
endfunction()

proctor_install_pkg_config()
foreach(name boost_test catch2 doctest gtest)
  proctor_install_joined_adapter(${name} ${name} ${name})
  proctor_install_joined_adapter(${name}_main ${name} ${name} ${name}_main)
endforeach()
proctor_install_joined_adapter(gmock_main gtest gtest gmock_main)
