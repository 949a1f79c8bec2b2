#pragma once

#include <ctime>
#include <iomanip>
#include <map>
#include <sstream>

#include "merging.hpp"
#include "support/crowd.hpp"
#include "support/readers.hpp"

namespace cli {

using Variables = std::map<std::string, std::string>;

/// Runs tests/programs/crowd.cpp against the history file `h.db`.
class History : public Merging {
 protected:
  [[nodiscard]] support::Command crowd(const std::string& script) const {
    support::Command command{program_};
    for (const auto& [name, value] : variables_) command.env(name, value);
    return command.in(scratch_).env("SCRIPT", script);
  }

  Finished test(const std::string& script, Arguments arguments = {}) {
    std::filesystem::remove(path("log"));
    arguments.insert(arguments.end(), {"--history", "h.db"});
    return last_ = crowd(script).run(arguments);
  }

  /// Fails `A.a` once, and returns what follows its duration on the console.
  std::string label(Arguments arguments = {}) {
    arguments.emplace_back("--no-ansi");
    const std::string out = test("A.a=fail", std::move(arguments)).out;
    const std::size_t start = out.find(')', out.find("failed A.a (")) + 1;
    const std::string rest = out.substr(start, out.find('\n', start) - start);
    return rest.empty() ? rest : rest.substr(1);
  }

  void make_flaky() {
    test("A.a=fail");
    test("A.a");
  }

  /// From here on, the program has another build id; with `has_id` cleared, none.
  void rebuild(bool has_id = true) {
    using namespace std::string_view_literals;
    std::string bytes = support::read_file(support::program_path("crowd"));
    const std::size_t note = bytes.find("\3\0\0\0GNU\0"sv);
    ASSERT_NE(note, std::string::npos);
    bytes[note + 8] = static_cast<char>(bytes[note + 8] + ++builds_);
    if (!has_id) bytes[note] = 99;
    program_ = scratch_->write("crowd", bytes);
    permissions(program_, std::filesystem::perms::owner_all);
  }

  /// What jq makes of `proctor history ARGUMENTS --json`.
  std::vector<std::string> query(Arguments arguments, const std::string& filter) {
    arguments.insert(arguments.begin(), "history");
    arguments.insert(arguments.end(), {"--history", "h.db", "--json"});
    last_ = proctor(arguments);
    EXPECT_EQ(last_.exit_code, 0) << last_;
    return support::jq(scratch_->write("answer", last_.out), filter);
  }

  std::string sql(const std::string& statements) const {
    const Finished done = support::Command{"sqlite3"}.input(statements).run({path("h.db")});
    EXPECT_EQ(done.exit_code, 0) << done;
    return done.out;
  }

  [[nodiscard]] std::vector<std::string> started() const {
    std::vector<std::string> names;
    for (const auto& step : support::logged(*scratch_, "start")) names.push_back(step.name);
    return names;
  }

  /// Imports another tool's JUnit report of `crowd`, with `cases` of the suite `A`.
  void import(const std::string& cases, std::chrono::seconds age) {
    const std::time_t time = std::time(nullptr) - age.count();
    std::ostringstream report;
    report << "<testsuite name='A' timestamp='" << std::put_time(std::gmtime(&time), "%FT%TZ")
           << "'>" << cases << "</testsuite>";
    write("crowd.xml", report.str());
    EXPECT_THAT(query({"import", "crowd.xml"}, ".runs"), ElementsAre("1"));
  }

  std::filesystem::path program_ = support::program_path("crowd");
  Variables variables_;
  int builds_ = 0;
};

inline constexpr const char* a_passes = "<testcase classname='A' name='a' time='0.001'/>";
inline constexpr const char* a_fails = "<testcase classname='A' name='a'><failure/></testcase>";

}  // namespace cli
