# Our libraries are used header-only and under other names, so that a test executable can link its
# own copy of any of them. libcurl, libdw and SQLite are loaded when first needed.
add_library(proctor_libraries INTERFACE)

function(proctor_use_headers package header)
  string(MAKE_C_IDENTIFIER "PROCTOR_INCLUDE_${header}" variable)
  find_path(${variable} ${header} PATH_SUFFIXES utf8cpp)
  mark_as_advanced(${variable})
  if(NOT ${variable})
    message(FATAL_ERROR "Proctor needs <${header}>. On Debian and Ubuntu, install ${package}.")
  endif()
  target_include_directories(proctor_libraries SYSTEM INTERFACE "${${variable}}")
endfunction()

proctor_use_headers(libcli11-dev CLI/CLI.hpp)
proctor_use_headers(libcurl4-openssl-dev curl/curl.h)
proctor_use_headers(libdw-dev elfutils/libdwfl.h)
proctor_use_headers(libfmt-dev fmt/format.h)
proctor_use_headers(libspdlog-dev spdlog/spdlog.h)
proctor_use_headers(libsqlite3-dev sqlite3.h)
proctor_use_headers(libutfcpp-dev utf8.h)
proctor_use_headers(libxxhash-dev xxhash.h)
proctor_use_headers(nlohmann-json3-dev nlohmann/json.hpp)

target_compile_definitions(proctor_libraries INTERFACE
  CLI=proctor_cli
  FMT_HEADER_ONLY fmt=proctor_fmt
  nlohmann=proctor_nlohmann
  SPDLOG_FMT_EXTERNAL spdlog=proctor_spdlog
  utf8=proctor_utf8
  XXH_INLINE_ALL)
