// The samples of an adapter and of an extension, built against the installed package.

#include <gmock/gmock.h>

#include <proctor/version.hpp>

#include "consumers/consumer.hpp"

namespace consumers {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void expect_samples_to_work(support::Command tiny) {
  const support::Finished plain = tiny.run();
  EXPECT_EQ(plain.exit_code, 1) << plain;
  EXPECT_THAT(plain.out, HasSubstr("failed: 7 / 2 == 4"));
  EXPECT_THAT(tiny.run({"--help"}).out, HasSubstr("--failure-list"));
  EXPECT_THAT(tiny.run({"--list-tests", "json"}).out, HasSubstr("tiny_tests.cpp"));
  EXPECT_EQ(tiny.run({"--filter-uid", "adds"}).exit_code, 0);

  tiny.env("DEMO_CRASH", "1");
  for (const char* option : {"--isolation=none", "--isolation=test", "--parallel=2"}) {
    SCOPED_TRACE(option);
    const support::Finished run =
        tiny.in(std::make_shared<support::Scratch>())
            .run({option, "--report-trx", "--crashdump", "--failure-list=failures.txt",
                  "--results-directory=TestResults"});
    EXPECT_EQ(run.exit_code, 7) << run;
    const support::Trx trx{run};
    EXPECT_THAT(trx.names_with("Passed"), ElementsAre("adds"));
    EXPECT_THAT(trx.at("divides").message, HasSubstr("7 / 2 == 4"));
    EXPECT_THAT(trx.at("crashes_on_request").stack, HasSubstr("crashes_on_request"));
    EXPECT_THAT(support::read_file(*run.scratch / "failures.txt"),
                testing::AnyOf("divides\ncrashes_on_request\n", "crashes_on_request\ndivides\n"));
  }
}

void expect_both_versions_to_be_named(const Consumer& consumer) {
  const support::Command cmake{CMAKE_PROGRAM};
  const support::Finished link =
      cmake.run({"--build", consumer.build(), "--target", "later_failure_list"});
  EXPECT_NE(link.exit_code, 0);
  EXPECT_THAT(link.out, HasSubstr("undefined reference to `proctor::v1_7::"));
  EXPECT_THAT(link.out, HasSubstr("this is Proctor " PROCTOR_VERSION));

  must_succeed(cmake, {"--build", consumer.build(), "--target", "later_idle"});
  const support::Finished start = consumer.program("later_idle").run();
  EXPECT_EQ(start.exit_code, 1);
  EXPECT_THAT(start.err, HasSubstr("this is Proctor " PROCTOR_VERSION
                                   ", but an extension was built for Proctor 1.7."));
}

TEST(Samples, OfAnAdapterAndAnExtensionWorkButNotWhenBuiltForAnotherVersion) {
  const Consumer consumer{"samples",
                          {"-DSAMPLES=" + (support::source_directory() / "samples").string()}};
  expect_samples_to_work(consumer.program("own_framework/tiny_tests"));
  expect_both_versions_to_be_named(consumer);
}

}  // namespace
}  // namespace consumers
