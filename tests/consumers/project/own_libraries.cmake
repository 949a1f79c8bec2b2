find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

add_executable(mytests mytests.cpp own_libraries.cpp)
target_link_libraries(mytests PRIVATE
  proctor::gmock_main fmt::fmt nlohmann_json::nlohmann_json spdlog::spdlog)
