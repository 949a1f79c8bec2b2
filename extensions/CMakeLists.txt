foreach(name crashdump ctrf junit trx)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  proctor_add_extension(${name} ${sources})
endforeach()
