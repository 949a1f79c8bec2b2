#pragma once

// What differs in Catch2 v3, which is a library.

#include <algorithm>
#include <catch2/benchmark/detail/catch_benchmark_stats.hpp>
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/catch_version_macros.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_reporter_factory.hpp>
#include <catch2/internal/catch_context.hpp>
#include <catch2/internal/catch_istream.hpp>
#include <catch2/internal/catch_reporter_registry.hpp>
#include <catch2/internal/catch_run_context.hpp>
#include <catch2/internal/catch_sharding.hpp>
#include <catch2/internal/catch_startup_exception_registry.hpp>
#include <catch2/internal/catch_stdstreams.hpp>
#include <catch2/internal/catch_test_case_registry_impl.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_multi.hpp>
#include <proctor/adapter.hpp>
#include <type_traits>

// These take the place of the library's, whose signal handlers would hide where a crash happened,
// and cost more to install than a small test. Weak, for a library that is one object file.
// NOLINTBEGIN(misc-definitions-in-headers)
[[gnu::weak]] Catch::FatalConditionHandler::FatalConditionHandler() {}
[[gnu::weak]] Catch::FatalConditionHandler::~FatalConditionHandler() {}
[[gnu::weak]] void Catch::FatalConditionHandler::engage_platform() {}
[[gnu::weak]] void Catch::FatalConditionHandler::disengage_platform() noexcept {}
// NOLINTEND(misc-definitions-in-headers)

namespace proctor::catch2 {

inline constexpr bool is_v2 = false;
inline constexpr bool counts_failures = CATCH_VERSION_MINOR * 100 + CATCH_VERSION_PATCH < 701;
inline constexpr int error_code = counts_failures ? 255 : 1;

using Test = Catch::TestCaseHandle;
using ListenerPointer = Catch::IEventListenerPtr;
using ConfigPointer = Catch::Config*;

class ListenerBase : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;

 private:
  virtual void heed(const Catch::AssertionStats& stats) = 0;
  void assertionEnded(const Catch::AssertionStats& stats) override { heed(stats); }
};

constexpr int failure_code(std::uint64_t failed_assertions) {
  if (counts_failures) return static_cast<int>(std::min<std::uint64_t>(failed_assertions, 255));
  return failed_assertions == 0 ? 0 : 42;
}

inline std::string_view text_of(Catch::StringRef text) { return {text.data(), text.size()}; }
inline std::string_view text_of(const Catch::Tag& tag) { return text_of(tag.original); }
inline bool is_skip(const Catch::AssertionResult& result) {
  return result.getResultType() == Catch::ResultWas::ExplicitSkip;
}
inline bool has_own_query(const Catch::ConfigData& data) { return data.listListeners; }
inline bool is_skipped(const Catch::Totals& totals) { return totals.testCases.skipped > 0; }
inline bool has_invalid_filter(const Catch::Config& config) {
  return !config.testSpec().getInvalidSpecs().empty();
}
inline bool is_invalid(const Catch::Config& config) {
  return has_invalid_filter(config) || config.shardIndex() >= config.shardCount();
}

inline void keep_own_shard(std::vector<std::size_t>& tests, const Catch::Config& config) {
  tests = Catch::createShard(tests, config.shardCount(), config.shardIndex());
}

inline void tag_with_file_names(const Catch::Config& config) {
  for (const Test& test : Catch::getAllTestCasesSorted(config)) {
    const_cast<Catch::TestCaseInfo&>(test.getTestCaseInfo()).addFilenameTag();
  }
}

inline ConfigPointer configure(Catch::Session& session, Host& host) {
  session.useConfigData(Catch::ConfigData{session.configData()});
  Catch::getCurrentMutableContext().setConfig(&session.config());
  if (host.is_first() && !host.shows_framework_console()) {
    host.inform("Catch2 runs with --rng-seed=" + std::to_string(session.config().rngSeed()));
  }
  return &session.config();
}

inline bool is_heard(const Catch::ProcessedReporterSpec& reporter, const Host& host) {
  const bool is_console = reporter.name == "console" && reporter.outputFilename.empty();
  return !host.takes_assignments() && (host.shows_framework_console() || !is_console);
}

inline bool has_reporter(const Catch::Config& config, const Host& host) {
  const auto& reporters = config.getProcessedReporterSpecs();
  return std::any_of(reporters.begin(), reporters.end(),
                     [&](const auto& reporter) { return is_heard(reporter, host); });
}

/// Newer versions give each reporter a verbosity.
template <class Spec>
Catch::ReporterConfig settings_of(const Spec& spec, ConfigPointer config) {
  auto stream = Catch::makeStream(spec.outputFilename);
  if constexpr (std::is_constructible_v<Catch::ReporterConfig, ConfigPointer, decltype(stream),
                                        Catch::ColourMode, decltype(spec.customOptions)>) {
    return {config, std::move(stream), spec.colourMode, spec.customOptions};
  } else {
    return {config, std::move(stream), spec.colourMode, spec.verbosity, spec.customOptions};
  }
}

inline ListenerPointer make_audience(ConfigPointer config, const Host& host, ListenerPointer own) {
  const auto& registry = Catch::getRegistryHub().getReporterRegistry();
  auto audience = Catch::Detail::make_unique<Catch::MultiReporter>(config);
  for (const auto& listener : registry.getListeners()) {
    audience->addListener(listener->create(config));
  }
  audience->addListener(std::move(own));
  for (Catch::ProcessedReporterSpec spec : config->getProcessedReporterSpecs()) {
    if (!is_heard(spec, host)) continue;
    if (host.is_relayed_to_terminal() && spec.outputFilename.empty() &&
        spec.colourMode == Catch::ColourMode::PlatformDefault) {
      spec.colourMode = Catch::ColourMode::ANSI;
    }
    audience->addReporter(registry.create(spec.name, settings_of(spec, config)));
  }
  return audience;
}

inline void open_run(Catch::RunContext& /*context*/, const Catch::Config& /*config*/) {}

/// Returns the exit code. The controller gives those for a run in which no test ran.
inline int close_run(Catch::RunContext& /*context*/, const Catch::Config& config,
                     const Catch::Totals& totals, bool has_unmatched_filter) {
  if (has_unmatched_filter && config.warnAboutUnmatchedTestSpecs()) return 3;
  return failure_code(totals.assertions.failed);
}

}  // namespace proctor::catch2
