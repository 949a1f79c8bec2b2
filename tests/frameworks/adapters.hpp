#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/readers.hpp"
#include "support/trx.hpp"

namespace frameworks {

using support::Arguments;
using support::Finished;
using support::Program;
using support::Trx;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Adapter {
  std::string name;
  Arguments common;   ///< The framework's own way to choose the suite `Common`, in its order.
  int failure_code;   ///< Under its own main, for one failed assertion.
  Arguments junit{};  ///< Has the framework write `own.xml`.
  Arguments fixed{};  ///< Takes chance out of its output.
};

inline std::ostream& operator<<(std::ostream& stream, const Adapter& adapter) {
  return stream << adapter.name;
}

inline const Adapter gtest{"gtest",
                           {"--gtest_filter=Common.*"},
                           1,
                           {"--gtest_output=xml:own.xml"},
                           {"--gtest_print_time=0"}};
inline const Adapter doctest{
    "doctest", {"-ts=Common"}, 1, {"--reporters=junit", "--dt-out=own.xml"}};
inline const Adapter catch2{"catch2", {"[common]"}, 1, {"-r", "junit", "-o", "own.xml"}};
inline const Adapter catch2_v3{"catch2_v3",
                               {"[common]", "--order", "decl"},
                               42,
                               {"--reporter=junit::out=own.xml"},
                               {"--rng-seed", "7"}};
inline const Adapter boost_test{
    "boost_test", {"-t", "Common"}, 201, {"--logger=JUNIT,all,own.xml"}};

/// A test of one adapter, whose programs are in tests/frameworks/programs.
class AdapterTest : public testing::TestWithParam<Adapter> {
 protected:
  void SetUp() override {
    if (GetParam().name == catch2_v3.name && !exists(support::program_path("catch2_v3_cases"))) {
      GTEST_SKIP() << "Catch2 v3 is not installed; .ci/setup gets it if there is micromamba";
    }
  }

  [[nodiscard]] static Program program(const std::string& variant = "") {
    return Program{GetParam().name + "_cases" + variant};
  }

  /// Runs the suite `Common` as programs/scenes.hpp has it for `scene`, with a TRX.
  static Finished play(const std::string& scene, const Arguments& arguments = {}) {
    return program()
        .env("SCENE", scene)
        .run(GetParam().common + Arguments{"--report-trx"} + arguments);
  }

  /// Runs all tests, with a TRX.
  static Finished run_all(const Arguments& arguments = {}) {
    return program().run(Arguments{"--report-trx"} + arguments);
  }

  /// Runs the program with and without Proctor, under one name, and expects no difference.
  static void expect_as_under_own_main(const Arguments& arguments) {
    Program relinked = program();
    const Finished with = relinked.run(arguments + GetParam().fixed);
    std::filesystem::remove(relinked.path());
    std::filesystem::copy_file(support::program_path(GetParam().name + "_cases_plain"),
                               relinked.path());
    const Finished without = relinked.run(arguments + GetParam().fixed);
    EXPECT_EQ(with.out, without.out) << testing::PrintToString(arguments);
    // Where the framework refuses to run, Proctor adds that the run is incomplete.
    EXPECT_EQ(
        with.err.substr(0, with.err.find("\nfailed " + GetParam().name + "_cases.Incomplete")),
        without.err)
        << testing::PrintToString(arguments);
    EXPECT_EQ(with.exit_code, without.exit_code) << testing::PrintToString(arguments);
  }
};

/// The ways to run tests that must not change any verdict.
inline const std::vector<Arguments> schedules{{}, {"--parallel", "3"}, {"--isolation", "test"}};

}  // namespace frameworks
