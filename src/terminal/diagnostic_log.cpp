// Only the logger and the sink interface: spdlog's registry is a static object, and its file sinks
// use stdio buffers, which a forked host would write again when it exits.
#include <spdlog/logger.h>
#include <spdlog/sinks/sink.h>

#include <algorithm>
#include <array>
#include <proctor/output.hpp>
#include <system_error>

#include "os/file.hpp"
#include "os/system.hpp"
#include "settings/core_options.hpp"
#include "terminal/page.hpp"
#include "terminal/reporters.hpp"

namespace proctor {
namespace {

namespace level = spdlog::level;

struct LevelNames {
  std::string_view option;
  std::string_view printed;
};
/// In the order of spdlog's levels.
constexpr std::array<LevelNames, 6> levels{{{"Trace", "TRACE"},
                                            {"Debug", "DEBUG"},
                                            {"Information", "INFORMATION"},
                                            {"Warning", "WARNING"},
                                            {"Error", "ERROR"},
                                            {"Critical", "CRITICAL"}}};
/// In the order of `Severity` and of `Outcome`.
constexpr std::array note_levels{level::info, level::warn, level::err};
constexpr std::array outcome_names{"passed", "skipped", "failed", "errored", "cancelled"};

/// `yyMMddHHmmssfff`, in UTC.
std::string compact_time(TimePoint now) {
  const auto day = std::chrono::floor<std::chrono::days>(now);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss time{std::chrono::floor<std::chrono::milliseconds>(now - day)};
  return fmt::format("{:02}{:02}{:02}{:02}{:02}{:02}{:03}", int{date.year()} % 100,
                     unsigned{date.month()}, unsigned{date.day()}, time.hours().count(),
                     time.minutes().count(), time.seconds().count(), time.subseconds().count());
}

std::filesystem::path path_without_ending(const Settings& settings) {
  const std::filesystem::path path =
      settings.result_path(fmt::format("{}_{}", settings.text(options::diagnostic_file_prefix),
                                       compact_time(std::chrono::system_clock::now())),
                           os::process_id());
  const std::filesystem::path directory = settings.text(options::diagnostic_output_directory);
  return directory.empty() ? path : directory / path.filename();
}

class LogFile final : public spdlog::sinks::sink {
 public:
  explicit LogFile(const std::filesystem::path& stem)
      : output_{[this](std::string_view bytes) { os::write_all(file_.get(), bytes, path_); }} {
    std::error_code reported_by_create;
    std::filesystem::create_directories(stem.parent_path(), reported_by_create);
    for (int clashes = 0; !file_; ++clashes) {
      path_ = clashes == 0 ? stem.native() + ".diag"
                           : fmt::format("{}_{}_{}.diag", stem.native(), os::process_id(), clashes);
      try {
        file_ = os::create_file(path_, 0666);
      } catch (const std::system_error& error) {
        if (error.code() != std::errc::file_exists) throw;
      }
    }
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  void log(const spdlog::details::log_msg& message) override {
    output_ << Timestamp{message.time} << " " << view(message.logger_name) << " "
            << levels.at(message.level).printed << " " << inline_text(view(message.payload))
            << "\n";
  }
  void flush() override { output_.flush(); }
  void set_pattern(const std::string& /*pattern*/) override {}
  void set_formatter(std::unique_ptr<spdlog::formatter> /*formatter*/) override {}

 private:
  static std::string_view view(spdlog::string_view_t text) { return {text.data(), text.size()}; }

  std::string path_;
  os::Fd file_;
  Output output_;
};

/// Logs what happened, but not what tests printed or asserted, which may hold secrets.
class DiagnosticLog final : public Observer {
 public:
  DiagnosticLog(const Settings& settings, std::string settings_text)
      : file_{std::make_shared<LogFile>(path_without_ending(settings))},
        log_{"Proctor", file_},
        settings_text_{std::move(settings_text)} {
    const auto* least = std::ranges::find(levels, settings.text(options::diagnostic_verbosity),
                                          &LevelNames::option);
    log_.set_level(static_cast<level::level_enum>(least - levels.begin()));
    log_.flush_on(settings.boolean(options::diagnostic_synchronous_write) ? level::trace
                                                                          : level::warn);
    log_.set_error_handler([this](const std::string& cause) { failure_ = cause; });
  }

  void on(const Event& event, Run& run) override {
    if (has_failed_) return;
    std::visit([&](const auto& happened) { this->record(happened, run); }, event);
    if (failure_.empty() || std::exchange(has_failed_, true)) return;
    run.add_note(Severity::warning, "The diagnostic log ends early: " + failure_);
  }

 private:
  void record(const RunStarted& /*event*/, Run& run) {
    log_.info("Proctor " PROCTOR_VERSION " runs as process {}", os::process_id());
    for (std::string_view rest = settings_text_; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      if (!line.empty()) log_.info("{}", line);
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    log_.flush();
    run.add_artifact(
        {.path = file_->path(), .description = "Diagnostic log", .producer = "diagnostic"});
  }
  void record(const TestListed& listed, Run& /*run*/) { log_.trace("Listed {}", listed.test.uid); }
  void record(const TestStarted& started, Run& /*run*/) {
    log_.trace("Host {} started {}", started.host, started.test.uid);
  }
  void record(const ResultAdded& added, Run& /*run*/) {
    const Result& result = added.result;
    log_.log(is_failure(result.outcome) ? level::info : level::debug, "{} {} on host {} in {} ns",
             result.test.uid, outcome_names.at(static_cast<std::size_t>(result.outcome)),
             result.host, result.duration.count());
  }
  void record(const ResultSetAside& ended, Run& /*run*/) {
    log_.trace("Host {} ended {}, which is set aside", ended.result.host, ended.result.test.uid);
  }
  void record(const HostHeld& held, Run& /*run*/) {
    log_.warn("Process {} crashed and is held", held.process.id());
  }
  void record(const HostStarted& started, Run& /*run*/) {
    log_.debug("Host {} started as process {}", started.host, started.pid);
  }
  void record(const HostHung& hung, Run& /*run*/) {
    log_.error("Host {} exceeded its time limit in {}", hung.host, hung.uid);
  }
  void record(const HostDied& died, Run& /*run*/) {
    log_.error("Process {} {} in {}", died.pid, describe(died.status), died.result.test.uid);
  }
  void record(const FrameworkReportPlanned& planned, Run& /*run*/) {
    log_.debug("The framework will write {} to {}", planned.format, planned.path.native());
  }
  void record(const GroupPropertyRecorded& recorded, Run& /*run*/) {
    log_.trace("Property {} of '{}'", recorded.property.key, recorded.suite);
  }
  void record(const ArtifactAdded& added, Run& /*run*/) {
    log_.debug("Artifact from {}: {}", added.artifact.producer, added.artifact.path.native());
  }
  void record(const NoteAdded& added, Run& /*run*/) {
    log_.log(note_levels.at(static_cast<std::size_t>(added.note.severity)), "{}", added.note.text);
  }
  void record(const Tick& /*event*/, Run& /*run*/) { log_.flush(); }
  void record(const RunFinishing& /*event*/, Run& run) {
    const RunFacts& facts = run.facts();
    if (!facts.incomplete.empty()) log_.error("The run is incomplete: {}", facts.incomplete);
    log_.info("{} passed, {} failed, {} skipped, {} not run", facts.counts.passed,
              facts.counts.failed, facts.counts.skipped, facts.counts.not_run());
    log_.flush();
  }
  void record(const RunFinished& /*event*/, Run& run) {
    const RunFacts& facts = run.facts();
    for (const Artifact& report : facts.reports) log_.debug("Wrote {}", report.path.native());
    if (facts.verdict) log_.info("Exiting with {}", facts.verdict->exit_status);
    log_.flush();
  }

  std::shared_ptr<LogFile> file_;
  spdlog::logger log_;
  std::string settings_text_;
  std::string failure_;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_diagnostic_log(const Settings& settings, std::string settings_text) {
  return std::make_unique<DiagnosticLog>(settings, std::move(settings_text));
}

}  // namespace proctor
