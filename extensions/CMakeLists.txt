foreach(name bisect crashdump ctrf hangdump history html junit retry stress trx)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  proctor_add_extension(${name} ${sources})
endforeach()

include(html/EmbedPage.cmake)
proctor_embed_page(proctor_html)
