#pragma once

#include <cstdio>
#include <proctor/adapter.hpp>
#include <string>

#include "../../common/adapter/entry.hpp"

namespace proctor::catch2 {

/// Passes on what happens inside a test.
class Listener final : public ListenerBase {
 public:
  Listener(const ConfigPointer& config, Host& host, Roster& roster)
      : ListenerBase{config}, host_{host}, roster_{roster}, prints_{!has_reporter(*config, host)} {}

 private:
  // The outermost section is the test itself.
  void sectionStarting(const Catch::SectionInfo& section) override {
    if (depth_++ > 0) roster_.enter_section(section.name);
  }

  void sectionEnded(const Catch::SectionStats& stats) override {
    if (stats.missingAssertions) fail("No assertion was made.", stats.sectionInfo.lineInfo);
    if (--depth_ > 0) roster_.leave_section();
  }

  void testCaseStarting(const Catch::TestCaseInfo& /*test*/) override { depth_ = 0; }

  void heed(const Catch::AssertionStats& stats) override {
    const Catch::AssertionResult& result = stats.assertionResult;
    const Catch::SourceLineInfo place = result.getSourceInfo();
    if (is_skip(result)) {
      host_.skip(std::string{result.getMessage()});
    } else if (!result.isOk()) {
      fail(describe(stats), place);
    } else if (prints_ && result.getResultType() == Catch::ResultWas::Warning) {
      print_remark(place.file, place.line, "warning: " + std::string{result.getMessage()});
    }
  }

#if defined(CATCH_CONFIG_ENABLE_BENCHMARKING) || CATCH_VERSION_MAJOR >= 3
  void benchmarkEnded(const Catch::BenchmarkStats<>& stats) override {
    if (!prints_) return;
    std::printf("%s: mean %.6g ns, standard deviation %.6g ns\n", stats.info.name.c_str(),
                stats.mean.point.count(), stats.standardDeviation.point.count());
  }
#endif

  static std::string describe(const Catch::AssertionStats& stats) {
    const Catch::AssertionResult& result = stats.assertionResult;
    std::string text;
    const auto add = [&](std::string_view label, const std::string& line) {
      text.append(text.empty() ? "" : "\n  ").append(label).append(line);
    };
    std::size_t contexts = stats.infoMessages.size();
    // Catch2 lists the assertion's own message last among those of the context.
    if (result.hasMessage() && contexts > 0) --contexts;
    const bool has_thrown = result.getResultType() == Catch::ResultWas::ThrewException;
    if (has_thrown || result.hasMessage()) {
      add(has_thrown ? "Unexpected exception: " : "", std::string{result.getMessage()});
    }
    if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
      add("No exception was thrown.", {});
    }
    // For an exception outside any assertion, the expression only says that it is unknown.
    if (result.hasExpression() && !result.getTestMacroName().empty()) {
      add("", result.getExpressionInMacro());
      if (result.hasExpandedExpression()) add("with expansion: ", result.getExpandedExpression());
    }
    if (text.empty()) text = "The test failed explicitly.";
    for (std::size_t index = 0; index < contexts; ++index) {
      add("with message: ", stats.infoMessages[index].message);
    }
    return text;
  }

  void fail(const std::string& text, const Catch::SourceLineInfo& place) {
    roster_.fail(text, place.file, static_cast<int>(place.line));
  }

  Host& host_;
  Roster& roster_;
  bool prints_;
  int depth_ = 0;
};

}  // namespace proctor::catch2
