string(APPEND CMAKE_CXX_FLAGS " -fsanitize=address ${warnings}")
list(APPEND CMAKE_PREFIX_PATH "${NEWER_LIBRARIES}")
find_package(GTest 1.18 CONFIG REQUIRED)
find_package(nlohmann_json 3.12 REQUIRED)
find_package(pugixml 1.15 REQUIRED)
find_package(spdlog 1.17 REQUIRED)
find_package(SQLite3 3.50 REQUIRED)
# They may need a newer C++ library than the compiler's, and have that beside them.
add_link_options(LINKER:--allow-shlib-undefined LINKER:--no-as-needed)

# Shared libraries of tests that each link Proctor, as they linked a shared GoogleTest's main.
add_library(library_tests SHARED own_libraries.cpp)
target_link_libraries(library_tests PRIVATE
  proctor::gmock_main fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml spdlog::spdlog
  SQLite::SQLite3)
add_library(shop_tests SHARED mytests.cpp)
target_link_libraries(shop_tests PRIVATE proctor::gmock_main)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(mytests empty.cpp)
target_link_libraries(mytests PRIVATE shop_tests library_tests proctor::gmock_main)
