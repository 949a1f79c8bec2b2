foreach(name bisect crashdump ctrf hangdump history html junit retry stress trx)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  proctor_add_extension(${name} ${sources})
endforeach()

include(html/EmbedPage.cmake)
proctor_embed_page(proctor_html)

# What the reporters for CI services share.
file(GLOB sources CONFIGURE_DEPENDS reporter/*.cpp)
proctor_add_library(reporter ${sources})
target_link_libraries(proctor_reporter PUBLIC proctor::core)
foreach(name azdo github)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  proctor_add_extension(${name} ${sources})
  target_include_directories(proctor_${name} PRIVATE .)
  target_link_libraries(proctor_${name} PRIVATE proctor::reporter)
  # Every test executable carries these, and they spend their time waiting for a service.
  target_compile_options(proctor_${name} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()
