#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace cli {

using support::Arguments;
using support::Finished;
using support::Trx;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// A scratch directory in which to make reports and merge them.
class Merging : public testing::Test {
 protected:
  Finished proctor(const Arguments& arguments) const {
    return support::Command{PROCTOR_COMMAND}.in(scratch_).run(arguments);
  }

  /// Expects success. What the command printed is in `last_`.
  Trx merge(Arguments inputs) {
    inputs.insert(inputs.begin(), "merge");
    inputs.insert(inputs.end(), {"--output", "out/all.trx"});
    last_ = proctor(inputs);
    EXPECT_EQ(last_.exit_code, 0) << last_;
    return Trx{path("out/all.trx")};
  }

  /// Runs one of tests/programs with every report that can be read back, into `folder`.
  void run(std::string_view program, const std::string& folder, Arguments arguments = {},
           const std::string& death = "") const {
    arguments.insert(arguments.end(),
                     {"--results-directory", path(folder), "--report-trx", "--report-trx-filename",
                      "r.trx", "--report-junit", "--report-junit-filename", "r.xml",
                      "--report-ctrf", "--report-ctrf-filename", "r.json"});
    support::Command{support::program_path(program)}.env("DIE_BY", death).run(arguments);
  }

  void write(std::string_view name, std::string_view text) const { scratch_->write(name, text); }
  [[nodiscard]] std::string read(std::string_view name) const {
    return support::read_file(path(name));
  }
  [[nodiscard]] std::filesystem::path path(std::string_view name) const { return *scratch_ / name; }

  std::shared_ptr<support::Scratch> scratch_ = std::make_shared<support::Scratch>();
  Finished last_;
};

inline std::string junit(std::string_view cases) {
  return "<testsuite name='S'>" + std::string{cases} + "</testsuite>";
}

inline std::string ctrf(std::string_view tests, std::string_view more = "") {
  return R"({"reportFormat":"CTRF","results":{"tests":[)" + std::string{tests} + "]" +
         std::string{more} + "}}";
}

inline constexpr const char* readable_endings[] = {".trx", ".xml", ".json"};

}  // namespace cli
