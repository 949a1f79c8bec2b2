include(CMakePackageConfigHelpers)

set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/Proctor")
set(adapter_directory "${CMAKE_INSTALL_DATADIR}/proctor/frameworks")
get_property(bundled_extensions GLOBAL PROPERTY proctor_bundled_extensions)

configure_package_config_file(src/cmake/ProctorConfig.cmake.in ProctorConfig.cmake
  INSTALL_DESTINATION "${package_directory}" PATH_VARS adapter_directory)
write_basic_package_version_file(ProctorConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(EXPORT ProctorTargets NAMESPACE proctor:: DESTINATION "${package_directory}")
install(FILES
  "${PROJECT_BINARY_DIR}/ProctorConfig.cmake"
  "${PROJECT_BINARY_DIR}/ProctorConfigVersion.cmake"
  src/cmake/ProctorAdapters.cmake
  src/cmake/ProctorAddTests.cmake
  DESTINATION "${package_directory}")
install(DIRECTORY include/proctor TYPE INCLUDE)
foreach(folder boost_test catch2 common doctest gtest)
  install(DIRECTORY src/frameworks/${folder}/adapter DESTINATION "${adapter_directory}/${folder}")
endforeach()
install(FILES LICENSE testconfig.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/proctor")

include("${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake")
