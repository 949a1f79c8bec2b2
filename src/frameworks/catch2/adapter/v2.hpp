#pragma once

// What differs in Catch2 v2, whose implementation is compiled here.

#define CATCH_CONFIG_RUNNER
// They would hide a crash from the controller, and installing them costs more than a small test.
#ifndef CATCH_CONFIG_NO_POSIX_SIGNALS
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#endif
// A project's own copy comes before the system's.
#if __has_include(<catch.hpp>)
#include <catch.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <proctor/adapter.hpp>

namespace proctor::catch2 {

inline constexpr bool is_v2 = true;
inline constexpr int error_code = 255;

using Test = Catch::TestCase;
using ListenerPointer = Catch::IStreamingReporterPtr;
using ConfigPointer = std::shared_ptr<Catch::Config>;

class ListenerBase : public Catch::TestEventListenerBase {
 public:
  explicit ListenerBase(const ConfigPointer& config)
      : TestEventListenerBase{Catch::ReporterConfig{config}} {}

 private:
  virtual void heed(const Catch::AssertionStats& stats) = 0;
  bool assertionEnded(const Catch::AssertionStats& stats) override {
    heed(stats);
    return true;
  }
};

constexpr int failure_code(std::uint64_t failed_assertions) {
  return static_cast<int>(std::min<std::uint64_t>(failed_assertions, error_code));
}

inline std::string_view text_of(const std::string& tag) { return tag; }
inline bool is_skip(const Catch::AssertionResult& /*result*/) { return false; }
inline bool has_own_query(const Catch::ConfigData& data) { return data.listTestNamesOnly; }
inline bool is_skipped(const Catch::Totals& /*totals*/) { return false; }
inline bool is_invalid(const Catch::Config& /*config*/) { return false; }
inline bool has_invalid_filter(const Catch::Config& config) {
  return !config.testSpec().getInvalidArgs().empty();
}
inline void keep_own_shard(std::vector<std::size_t>& /*tests*/, const Catch::Config& /*config*/) {}
inline void tag_with_file_names(const Catch::Config& config) {
  Catch::applyFilenamesAsTags(config);
}

inline ConfigPointer configure(Catch::Session& session, const Host& host) {
  Catch::ConfigData& data = session.configData();
  // The file is opened, and emptied, at once.
  if (host.takes_assignments() || host.lists_only()) data.outputFilename.clear();
  if (host.is_relayed_to_terminal() && data.outputFilename.empty() &&
      data.useColour == Catch::UseColour::Auto) {
    data.useColour = Catch::UseColour::Yes;
  }
  return std::make_shared<Catch::Config>(data);
}

inline bool has_reporter(const Catch::Config& config, const Host& host) {
  const bool is_console = config.getReporterName() == "console" && config.getFilename().empty();
  return !host.takes_assignments() && (host.shows_framework_console() || !is_console);
}

/// Catch2 would report every assertion that passes, which is slow, as soon as there is a listener.
class Audience final : public Catch::ListeningReporter {
 public:
  Catch::ReporterPreferences preferences;

 private:
  [[nodiscard]] Catch::ReporterPreferences getPreferences() const override { return preferences; }
};

inline ListenerPointer make_audience(const ConfigPointer& config, const Host& host,
                                     ListenerPointer own) {
  auto audience = std::make_unique<Audience>();
  const auto& listeners = Catch::getRegistryHub().getReporterRegistry().getListeners();
  for (const auto& listener : listeners) {
    audience->addListener(listener->create(Catch::ReporterConfig{config}));
  }
  if (has_reporter(*config, host)) {
    audience->addListener(
        std::exchange(own, Catch::createReporter(config->getReporterName(), config)));
  }
  audience->preferences = own->getPreferences();
  audience->preferences.shouldReportAllAssertions |= !listeners.empty();
  audience->addReporter(std::move(own));
  return audience;
}

inline void open_run(Catch::RunContext& context, const Catch::Config& config) {
  context.testGroupStarting(config.name(), 1, 1);
}

/// Returns the exit code.
inline int close_run(Catch::RunContext& context, const Catch::Config& config, Catch::Totals totals,
                     bool has_unmatched_filter) {
  for (const std::string& argument : config.testSpec().getInvalidArgs()) {
    context.reporter().reportInvalidArguments(argument);
  }
  context.testGroupEnded(config.name(), totals, 1, 1);
  if (has_unmatched_filter && config.warnAboutNoTests()) return 2;
  return failure_code(totals.assertions.failed);
}

}  // namespace proctor::catch2
