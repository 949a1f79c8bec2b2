#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

TEST(Libraries, AreTheProjectsOwn) {
  EXPECT_THAT(nlohmann::json::parse(fmt::format("[{}]", 7)).dump(), testing::Eq("[7]"));
  EXPECT_EQ(spdlog::get_level(), spdlog::level::info);
  spdlog::info("logged by the test");
}
