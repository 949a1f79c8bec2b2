# Gives `target` the files of page/ as the header page_files.hpp.
function(proctor_embed_page target)
  set(page "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page")
  file(GLOB files CONFIGURE_DEPENDS "${page}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  file(READ "${page}/head.html" head)
  file(READ "${page}/body.html" body)
  file(READ "${page}/style.css" style)

  # The modules become one, so no two may declare the same name. Only main.js does work as it loads.
  list(FILTER files INCLUDE REGEX "\\.js$")
  list(REMOVE_ITEM files "${page}/main.js")
  set(script "")
  foreach(file IN LISTS files ITEMS "${page}/main.js")
    file(READ "${file}" module)
    string(REGEX REPLACE "import {[^}]*} from '[^']*';\n" "" module "${module}")
    string(APPEND script "${module}")
  endforeach()

  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page_files.hpp.in" html/page_files.hpp @ONLY)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/html")
  target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()
