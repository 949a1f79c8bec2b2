#include <gmock/gmock.h>
#include <spdlog/spdlog.h>
#include <sqlite3.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

static_assert(FMT_VERSION >= 120000, "the versions must differ from those that Proctor has");

TEST(Libraries, AreTheProjectsOwn) {
  EXPECT_THAT(nlohmann::json::parse(fmt::format("[{}]", 7)).dump(), testing::Eq("[7]"));
  EXPECT_EQ(spdlog::get_level(), spdlog::level::info);
  spdlog::info("logged by the test");

  pugi::xml_document document;
  document.load_string("<door side='front'/>");
  EXPECT_STREQ(document.child("door").attribute("side").value(), "front");

  sqlite3* database = nullptr;
  EXPECT_EQ(sqlite3_open(":memory:", &database), SQLITE_OK);
  EXPECT_EQ(sqlite3_libversion_number(), SQLITE_VERSION_NUMBER);
  sqlite3_close(database);
}
