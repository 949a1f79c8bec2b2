# Our libraries are used header-only and under other names, so that a test executable can link its
# own copy of any of them. libcurl, libdw and SQLite are loaded when first needed.
include("${CMAKE_CURRENT_LIST_DIR}/Downloads.cmake")

add_library(proctor_libraries INTERFACE)

function(proctor_find_header result header)
  string(MAKE_C_IDENTIFIER "PROCTOR_INCLUDE_${header}" variable)
  set(${result} "" PARENT_SCOPE)
  if(NOT PROCTOR_DOWNLOAD STREQUAL "all")
    find_path(${variable} ${header} PATH_SUFFIXES utf8cpp)
    mark_as_advanced(${variable})
    set(${result} "${${variable}}" PARENT_SCOPE)
  endif()
endfunction()

# Takes `header` from the system, or else from `folder` in the download `name`.
# TOGETHER_WITH names another library's header, without which the system's copy is not used.
function(proctor_use_headers name package header folder)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" TOGETHER_WITH "")
  foreach(needed IN ITEMS ${arg_TOGETHER_WITH} ${header})
    proctor_find_header(directory ${needed})
    if(NOT directory)
      proctor_download(source ${name} "<${needed}>" "${package}")
      target_include_directories(proctor_libraries SYSTEM BEFORE INTERFACE "${source}/${folder}")
      return()
    endif()
  endforeach()
  target_include_directories(proctor_libraries SYSTEM INTERFACE "${directory}")
endfunction()

proctor_use_headers(cli11 libcli11-dev CLI/CLI.hpp include)
proctor_use_headers(curl libcurl4-openssl-dev curl/curl.h include)
proctor_use_headers(elfutils libdw-dev elfutils/libdwfl.h include)
proctor_use_headers(json nlohmann-json3-dev nlohmann/json.hpp include)
proctor_use_headers(sqlite libsqlite3-dev sqlite3.h .)
proctor_use_headers(utfcpp libutfcpp-dev utf8.h source)
proctor_use_headers(xxhash libxxhash-dev xxhash.h .)
# Each spdlog fits only some versions of fmt.
proctor_use_headers(fmt "libfmt-dev and libspdlog-dev" fmt/format.h include
  TOGETHER_WITH spdlog/spdlog.h)
proctor_use_headers(spdlog "libfmt-dev and libspdlog-dev" spdlog/spdlog.h include
  TOGETHER_WITH fmt/format.h)

target_compile_definitions(proctor_libraries INTERFACE
  CLI=proctor_cli
  FMT_HEADER_ONLY fmt=proctor_fmt
  nlohmann=proctor_nlohmann
  SPDLOG_FMT_EXTERNAL spdlog=proctor_spdlog
  utf8=proctor_utf8
  XXH_INLINE_ALL)
