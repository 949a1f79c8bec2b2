#include "controller/in_process.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "controller/time_limits.hpp"
#include "os/channel.hpp"
#include "os/system.hpp"
#include "settings/core_options.hpp"

namespace proctor {

InProcessRun::InProcessRun(Controller& controller)
    : controller_{&controller},
      orders_{controller.orders()},
      monitor_{controller.monitor(
          {.orders = orders_, .directory = controller.make_host_directory(false)})},
      is_capturing_{orders_.capture != Capture::none} {
  name_ignored_settings();
  std::fflush(nullptr);
  for (const int standard : {1, 2}) os::redirect(standard, monitor_->host_descriptor(standard));
  monitor_->host_has_started();
}

void InProcessRun::name_ignored_settings() {
  std::string ignored;
  const auto add = [&](bool applies, std::string_view what) {
    if (applies) ignored.append(ignored.empty() ? "" : ", ").append(what);
  };
  RunState& run = controller_->run();
  const Settings& settings = controller_->settings();
  for (const Option* option : {&options::timeout, &options::exit_on_process_exit,
                               &options::parallel, &options::isolation, &options::on_crash}) {
    add(settings.has(*option), "--" + std::string{option->name});
  }
  add(TimeLimits{settings, run}.shortest().has_value(), "time limits for tests");
  add(run.may_retry(), "retries");
  add(run.must_arrange(), "the choice and order of tests (--rerun-failed, --order)");
  add(std::ranges::any_of(settings.test_rules(),
                          [](const TestRule& rule) { return rule.isolation.has_value(); }),
      "the isolation of tests in the config");
  add(!is_capturing_ && settings.has(options::fail_on_sanitizer_report),
      "--fail-on-sanitizer-report");
  add(run.needs(Need::held_crash), "crash stacks and dumps (--crashdump, --crash-report)");
  add(controller_->plugins().launcher() != nullptr, "the launcher");
  add(controller_->plugins().driver() != nullptr, "drivers such as --bisect and --stress");
  add(!is_capturing_ && !controller_->reports().empty(), "the tests' output in reports");
  if (!ignored.empty()) {
    run.add_note(Severity::warning, "The tests run in this process, which ignores: " + ignored);
  }
}

HostLink InProcessRun::link() {
  HostLink link = monitor_->link();
  link.local = this;
  return link;
}

void InProcessRun::catch_up() {
  if (has_concluded_) return;
  monitor_->read_all();
  controller_->keep_time(std::array{monitor_.get()});
  if (controller_->console().is_closed())
    controller_->run().cancel("because its console was closed");
  if (!controller_->run().troubles().cancellation.empty()) {
    std::_Exit(conclude(Exited{EXIT_FAILURE}));
  }
}

void InProcessRun::stop_capturing() {
  if (!std::exchange(is_capturing_, false)) return;
  os::redirect(1, controller_->console().output());
  os::redirect(2, controller_->console().error());
}

void InProcessRun::run_ended() {
  // A check at exit may print why it fails and call `_exit`, which leaves us no last word.
  stop_capturing();
  controller_->run().emit(Tick{});
  controller_->reports().refresh("The tests have run, but their process did not reach its end.");
}

int InProcessRun::conclude(const ExitStatus& status) {
  if (std::exchange(has_concluded_, true)) return EXIT_FAILURE;
  stop_capturing();
  monitor_->finish(os::process_id(), status);
  return controller_->finish().verdict.exit_status;
}

}  // namespace proctor
