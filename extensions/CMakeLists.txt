foreach(name crashdump trx)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  proctor_add_extension(${name} ${sources})
endforeach()
