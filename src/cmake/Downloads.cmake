# The pinned sources of the libraries that the system may lack.
set(PROCTOR_DOWNLOAD "missing" CACHE STRING "Which libraries Proctor downloads: missing, all or none")
set(PROCTOR_DOWNLOAD_MIRROR "" CACHE STRING "A URL or folder that holds the archives to download")
if(NOT PROCTOR_DOWNLOAD MATCHES "^(missing|all|none)$")
  message(FATAL_ERROR "PROCTOR_DOWNLOAD is '${PROCTOR_DOWNLOAD}', and not missing, all or none.")
endif()

# Each is a URL and its SHA-256.
set(proctor_pin_cli11 https://github.com/CLIUtils/CLI11/archive/v2.1.2.tar.gz
  26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
set(proctor_pin_curl https://curl.se/download/curl-7.88.1.tar.gz
  cdb38b72e36bc5d33d5b8810f8018ece1baa29a8f215b4495e495ded82bbf3c7)
set(proctor_pin_elfutils https://sourceware.org/elfutils/ftp/0.189/elfutils-0.189.tar.bz2
  39bd8f1a338e2b7cd4abc3ff11a0eddc6e690f69578a57478d8179b4148708c8)
set(proctor_pin_fmt https://github.com/fmtlib/fmt/archive/9.1.0.tar.gz
  5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
set(proctor_pin_json https://github.com/nlohmann/json/archive/v3.11.2.tar.gz
  d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
set(proctor_pin_pugixml https://github.com/zeux/pugixml/releases/download/v1.13/pugixml-1.13.tar.gz
  40c0b3914ec131485640fa57e55bf1136446026b41db91c1bef678186a12abbe)
set(proctor_pin_spdlog https://github.com/gabime/spdlog/archive/v1.11.0.tar.gz
  ca5cae8d6cac15dae0ec63b21d6ad3530070650f68076f3a4a862ca293a858bb)
set(proctor_pin_sqlite https://sqlite.org/2022/sqlite-amalgamation-3400100.zip
  49112cc7328392aa4e3e5dae0b2f6736d0153430143d21f69327788ff4efe734)
set(proctor_pin_utfcpp https://github.com/nemtrif/utfcpp/archive/v3.2.3.tar.gz
  3ba9b0dbbff08767bdffe8f03b10e596ca351228862722e4c9d4d126d2865250)
set(proctor_pin_xxhash https://github.com/Cyan4973/xxHash/archive/v0.8.1.tar.gz
  3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c)

# In its sources, the headers of elfutils are not yet where they are included from.
function(proctor_arrange_elfutils source destination)
  file(COPY "${source}/libdw/dwarf.h" "${source}/libelf/gelf.h" "${source}/libelf/libelf.h"
    DESTINATION "${destination}/include")
  file(COPY "${source}/libdw/libdw.h" "${source}/libdwelf/libdwelf.h" "${source}/libdwfl/libdwfl.h"
    DESTINATION "${destination}/include/elfutils")
endfunction()

# Sets `result` to the unpacked sources of `name`, which stand in for the system's `lack`.
function(proctor_download result name lack package)
  set(advice "On Debian and Ubuntu, install ${package}")
  if(PROCTOR_DOWNLOAD STREQUAL "none")
    message(FATAL_ERROR "Proctor needs ${lack}, and PROCTOR_DOWNLOAD is none. ${advice}.")
  endif()
  list(GET proctor_pin_${name} 0 url)
  list(GET proctor_pin_${name} 1 hash)
  if(PROCTOR_DOWNLOAD_MIRROR)
    string(REGEX MATCH "\\.(tar\\.[a-z0-9]+|zip)$" ending "${url}")
    set(url "${PROCTOR_DOWNLOAD_MIRROR}/${name}${ending}")
  endif()
  message(STATUS "Proctor takes ${name} from ${url}. ${advice} instead.")

  include(FetchContent)
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
  endif()
  # Under our own name and without its build, so that it leaves alone the project's own copy.
  FetchContent_Declare(proctor_${name} URL "${url}" URL_HASH SHA256=${hash} SOURCE_SUBDIR not-built)
  FetchContent_MakeAvailable(proctor_${name})
  set(source "${proctor_${name}_SOURCE_DIR}")
  if(name STREQUAL "elfutils")
    proctor_arrange_elfutils("${source}" "${PROJECT_BINARY_DIR}/elfutils")
    set(source "${PROJECT_BINARY_DIR}/elfutils")
  endif()
  set(${result} "${source}" PARENT_SCOPE)
endfunction()
