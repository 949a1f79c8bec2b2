// Turns an adapter's calls into journal records.

#include <cstdio>
#include <cstdlib>
#include <proctor/framework.hpp>

#include "host/recording.hpp"

namespace proctor {
namespace {

void count_failure(Host::State& host) {
  if (!host.ended_test_failed) ++host.failed_tests;
  host.ended_test_failed = true;
}

}  // namespace

bool Host::shows_framework_console() const noexcept {
  return state_->orders.shows_framework_console;
}

bool Host::is_relayed_to_terminal() const noexcept { return state_->orders.is_relayed_to_terminal; }

bool Host::withholds_failed_summary() const noexcept {
  return state_->orders.withholds_failed_summary;
}

bool Host::is_recording() const noexcept { return state_->records(); }

bool Host::is_captured() const noexcept { return state_->orders.capture != Capture::none; }

bool Host::lists_only() const noexcept { return state_->orders.lists_only; }

bool Host::has_selection() const noexcept { return !state_->selection.is_everything(); }

bool Host::selects_by_uid() const noexcept { return state_->orders.selects_by_uid; }

bool Host::selects(const TestCase& test) noexcept { return state_->selection.includes(test); }

bool Host::is_in_shard(const TestCase& test) noexcept {
  return state_->selection.is_in_shard(test);
}

bool Host::is_first() const noexcept { return state_->orders.is_first; }

bool Host::selection_is_valid() noexcept {
  const std::string complaint = state_->selection.complaint();
  if (!complaint.empty()) refuse(complaint);
  return complaint.empty();
}

bool Host::should_stop() const noexcept {
  const std::int64_t maximum = state_->orders.maximum_failures;
  return maximum > 0 && state_->failed_tests >= maximum;
}

int Host::seed() const noexcept { return state_->orders.seed; }

void Host::inform(std::string_view text) noexcept {
  record(*state_, [&](journal::Writer& writer) { writer.append(journal::Informed{Fitted{text}}); });
}

void Host::list(const TestCase& test) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    introduce(*state_, test);
    writer.append(journal::TestListed{Fitted{test.name}, test.line});
  });
}

void Host::plan(std::size_t count, std::size_t in_other_shards) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    writer.append(journal::TestsPlanned{count, in_other_shards});
  });
}

void Host::plan_report(std::string_view format, std::string_view path) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    writer.append(journal::ReportPlanned{Fitted{format}, Fitted{path}});
  });
}

void Host::enter_phase(std::string_view suite, std::string_view name) noexcept {
  state_->run_has_ended = false;
  record_boundary(*state_, [&](journal::Writer& writer, const journal::Mark& mark) {
    writer.append(journal::PhaseEntered{mark, Fitted{suite}, Fitted{name}});
  });
}

void Host::start_test(const TestCase& test) noexcept {
  record_boundary(*state_, [&](journal::Writer& writer, const journal::Mark& mark) {
    introduce(*state_, test);
    writer.append(journal::TestStarted{mark, Fitted{test.name}, test.line});
  });
}

void Host::fail(std::string_view message, std::string_view file, int line) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    writer.append(journal::Failed{Fitted{message}, Fitted{file}, line, false});
  });
}

void Host::skip(std::string_view reason) noexcept {
  record(*state_,
         [&](journal::Writer& writer) { writer.append(journal::Skipped{Fitted{reason}}); });
}

void Host::record_property(std::string_view key, std::string_view value) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    writer.append(journal::PropertyRecorded{Fitted{key}, Fitted{value}});
  });
}

void Host::record_group_property(std::string_view suite, std::string_view key,
                                 std::string_view value) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    writer.append(journal::GroupPropertyRecorded{Fitted{suite}, Fitted{key}, Fitted{value}});
  });
}

void Host::end_test(Ending ending) noexcept {
  const auto write = [&](journal::Writer& writer, const journal::Mark& mark) {
    writer.append(journal::TestEnded{mark, ending});
    state_->ended_test_failed = false;
    if (ending == Ending::failed) count_failure(*state_);
  };
  record_boundary(*state_, write, true);
}

void Host::fail_ended_test(std::string_view message, std::string_view file, int line) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    writer.append(journal::Failed{Fitted{message}, Fitted{file}, line, true});
    count_failure(*state_);
  });
}

void Host::refuse(std::string_view message) noexcept {
  if (state_->is_original == nullptr) {
    std::fprintf(stderr, "proctor: %.*s\n", static_cast<int>(message.size()), message.data());
  }
  record(*state_,
         [&](journal::Writer& writer) { writer.append(journal::Refused{Fitted{message}}); });
}

int Host::finish(int exit_code) noexcept {
  if (state_->orders.withholds_failed_code && state_->failed_tests > 0) exit_code = EXIT_SUCCESS;
  std::fputs(state_->closing_text.c_str(), stdout);
  state_->closing_text.clear();
  record_boundary(*state_, [&](journal::Writer& writer, const journal::Mark& mark) {
    writer.append(journal::RunEnded{mark, exit_code});
  });
  state_->run_has_ended = true;
  if (state_->local != nullptr) {
    record(*state_, [&](journal::Writer& /*writer*/) { state_->local->run_ended(); });
  }
  return exit_code;
}

}  // namespace proctor
