#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <proctor/adapter.hpp>
#include <span>
#include <string>
#include <vector>

#include "adapting/distinct_names.hpp"
#include "os/signals.hpp"

namespace proctor {

struct Roster::State {
  struct Standing {
    Wish wish = Wish::run;
    bool shares_fixture = false;
    bool is_selected = false;
    bool has_started = false;
  };

  State(Host& own_host, LastWords words) : host{own_host}, last_words{words} {}

  std::string_view keep(std::string_view text) {
    auto* const copy = static_cast<char*>(arena.allocate(text.size() + 1, 1));
    return {copy, text.copy(copy, text.size())};
  }

  /// Copies `traits`, with room for one more.
  Trait* keep(std::span<const Trait> traits) {
    auto* const copy =
        static_cast<Trait*>(arena.allocate((traits.size() + 1) * sizeof(Trait), alignof(Trait)));
    for (Trait* place = copy; const Trait& trait : traits) {
      std::construct_at(place++, Trait{keep(trait.key), keep(trait.value)});
    }
    return copy;
  }

  void flush_streams() const {
    // After `sync_with_stdio(false)`, these have buffers of their own. `true` only asks.
    if (!host.is_captured() || std::ios::sync_with_stdio(true)) return;
    std::cout.flush();
    std::clog.flush();
  }

  void skip(std::size_t test, std::string_view reason) {
    standings[test].has_started = true;
    host.start_test(tests[test]);
    host.skip(reason);
    host.end_test(Ending::skipped);
  }

  void await_assignment() {
    flush_streams();
    const Assignment assignment = host.await_assignment(terms);
    at_hand = {assignment.tests, assignment.count};
    is_dismissed = at_hand.empty();
    if (std::ranges::all_of(at_hand, [&](std::size_t place) { return place < order.size(); }))
      return;
    host.refuse("the program's processes do not all have the same tests");
    std::exit(host.finish(EXIT_FAILURE));
  }

  Host& host;
  LastWords last_words;
  std::pmr::monotonic_buffer_resource arena;
  std::vector<TestCase> tests;
  std::vector<Standing> standings;
  /// The wanted tests, and from `begin` on the selected ones.
  std::vector<std::uint32_t> order;
  std::size_t in_other_shards = 0;
  bool is_valid = true;

  Terms terms;
  std::span<const std::uint32_t> at_hand;  ///< Places in `order`.
  std::vector<std::uint32_t> whole_run;    ///< What is at hand in a host that takes no assignments.
  bool is_dismissed = true;
  std::atomic<bool> is_in_test = false;
  std::atomic<bool> has_failure = false;

  std::mutex mutex;
  std::string section_line;  ///< Kept ready, because a crashing process must not allocate.
  std::vector<std::size_t> section_starts;
  std::atomic<bool> is_crashing = false;
};

namespace {

constexpr std::string_view disabled_reason = "The test is disabled.";

constinit Roster::State* crash_witness = nullptr;

void witness_crash(int signal) noexcept {
  if (crash_witness == nullptr) return;
  Roster::State& roster = *crash_witness;
  roster.is_crashing = true;
  if (!roster.section_line.empty()) roster.host.fail(roster.section_line, {}, 0);
  if (signal == 0 || roster.last_words == nullptr || roster.host.takes_assignments()) return;
  roster.last_words(os::signal_name(signal));
  std::cout.flush();
}

}  // namespace

Roster::Roster(Host& host, LastWords last_words) noexcept
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): without memory, no test could run.
    : state_{new State{host, last_words}} {
  crash_witness = state_;
  host.at_crash(witness_crash);
}

Roster::~Roster() {
  crash_witness = nullptr;
  delete state_;
}

std::size_t Roster::add(const TestCase& test) noexcept {
  State& roster = *state_;
  TestCase copy = roster.tests.empty() ? TestCase{} : roster.tests.back();
  if (copy.suite != test.suite) copy.suite = roster.keep(test.suite);
  if (copy.file != test.file) copy.file = roster.keep(test.file);
  copy.name = test.name.empty() ? "(unnamed)" : roster.keep(test.name);
  copy.line = test.line;
  copy.trait_count = test.trait_count;
  copy.traits = test.trait_count == 0 ? nullptr : roster.keep({test.traits, test.trait_count});
  roster.tests.push_back(copy);
  roster.standings.emplace_back();
  return roster.tests.size() - 1;
}

void Roster::want(std::size_t test, Wish wish, bool shares_fixture) noexcept {
  State& roster = *state_;
  if (wish == Wish::hidden && !roster.host.selects_by_uid()) return;
  roster.standings[test] = {.wish = wish, .shares_fixture = shares_fixture, .is_selected = true};
  roster.order.push_back(static_cast<std::uint32_t>(test));
  if (wish != Wish::disabled) return;
  TestCase& disabled = roster.tests[test];
  Trait* const traits = roster.keep({disabled.traits, disabled.trait_count});
  std::construct_at(traits + disabled.trait_count++, Trait{"Disabled", "true"});
  disabled.traits = traits;
}

void Roster::select() noexcept {
  State& roster = *state_;
  for (const auto& [test, name] : tell_apart(roster.tests)) {
    roster.tests[test].name = roster.keep(name);
  }
  if (!roster.host.has_selection()) return;
  for (std::size_t test = 0; test < roster.tests.size(); ++test) {
    bool& is_selected = roster.standings[test].is_selected;
    const bool is_wanted = roster.host.selects(roster.tests[test]) && is_selected;
    is_selected = is_wanted && roster.host.is_in_shard(roster.tests[test]);
    if (is_wanted && !is_selected) ++roster.in_other_shards;
  }
  roster.is_valid = roster.host.selection_is_valid();
}

bool Roster::runs(std::size_t test) const noexcept {
  const State::Standing& standing = state_->standings[test];
  return standing.is_selected && standing.wish != Wish::disabled;
}

void Roster::include(std::size_t test) noexcept { state_->standings[test].is_selected = true; }

bool Roster::begin(const Terms& terms) noexcept {
  State& roster = *state_;
  Host& host = roster.host;
  if (!roster.is_valid) return false;
  std::erase_if(roster.order, [&](auto test) { return !roster.standings[test].is_selected; });
  if (host.lists_only()) {
    for (const std::size_t test : roster.order) host.list(roster.tests[test]);
    return false;
  }
  if (host.takes_assignments()) {
    if (host.is_first()) host.plan(0, roster.in_other_shards);
    for (const std::size_t test : roster.order) {
      if (!host.wants_offers()) break;
      host.offer(roster.tests[test], {roster.standings[test].shares_fixture, !runs(test)});
    }
    roster.terms = terms;
    roster.await_assignment();
    if (roster.is_dismissed) return false;
  } else {
    host.plan(roster.order.size(), roster.in_other_shards);
    for (std::uint32_t place = 0; place < roster.order.size(); ++place) {
      if (runs(roster.order[place])) {
        roster.whole_run.push_back(place);
      } else {
        roster.skip(roster.order[place], disabled_reason);
      }
    }
    roster.at_hand = roster.whole_run;
  }
  host.enter_phase({}, "Global set-up");
  return true;
}

std::optional<std::size_t> Roster::next() noexcept {
  while (true) {
    const std::optional<std::size_t> test = next_at_hand();
    if (test || state_->is_dismissed) return test;
    state_->await_assignment();
  }
}

std::optional<std::size_t> Roster::next_at_hand() noexcept {
  State& roster = *state_;
  Host& host = roster.host;
  while (!roster.at_hand.empty() && !host.should_stop() &&
         (!host.takes_assignments() || host.may_start())) {
    const std::size_t test = roster.order[roster.at_hand.front()];
    roster.at_hand = roster.at_hand.subspan(1);
    if (runs(test)) return test;
    roster.skip(test, disabled_reason);
  }
  roster.at_hand = {};
  return std::nullopt;
}

std::size_t Roster::count_at_hand() const noexcept { return state_->at_hand.size(); }

void Roster::start(std::size_t test) noexcept {
  state_->standings[test].has_started = true;
  state_->is_in_test = true;
  state_->flush_streams();
  state_->host.start_test(state_->tests[test]);
}

void Roster::enter_section(std::string_view name) noexcept {
  const std::scoped_lock lock{state_->mutex};
  std::string& line = state_->section_line;
  state_->section_starts.push_back(line.size());
  // Behaviour-driven sections pad their names, to line up on the framework's console.
  name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
  line.append(line.empty() ? "Section: " : " / ").append(name);
}

void Roster::leave_section() noexcept {
  if (state_->is_crashing) return;
  const std::scoped_lock lock{state_->mutex};
  if (state_->section_starts.empty()) return;
  state_->section_line.resize(state_->section_starts.back());
  state_->section_starts.pop_back();
}

void Roster::fail(std::string_view message, std::string_view file, int line) noexcept {
  // In a forked copy, a thread that is gone may hold the lock.
  if (state_->is_crashing || !state_->host.is_recording()) return;
  std::string text{message.substr(0, message.find_last_not_of('\n') + 1)};
  const std::scoped_lock lock{state_->mutex};
  if (!state_->section_line.empty()) text.append("\n").append(state_->section_line);
  if (!state_->is_in_test) state_->has_failure = true;
  state_->host.fail(text, file, line);
}

void Roster::end(Ending ending) noexcept {
  State& roster = *state_;
  if (roster.is_crashing) return;
  while (!roster.section_starts.empty()) leave_section();
  roster.flush_streams();
  roster.host.end_test(ending);
  roster.is_in_test = false;
  if (ending != Ending::failed) return;
  roster.has_failure = true;
  if (roster.terms.stops_at_failure) roster.at_hand = {};
}

void Roster::pass_over(std::size_t test, std::string_view reason) noexcept {
  if (runs(test) && !state_->standings[test].has_started) state_->skip(test, reason);
}

void Roster::close() noexcept {
  State& roster = *state_;
  if (roster.is_crashing) return;
  roster.flush_streams();
  if (roster.has_failure && !roster.host.takes_assignments() && !roster.host.should_stop()) {
    for (const std::size_t test : roster.order) pass_over(test, after_failure_reason);
  }
  roster.host.enter_phase({}, "Global tear-down");
}

int Roster::finish(int exit_code) noexcept {
  Host& host = state_->host;
  state_->flush_streams();
  // The rest of `main` is for the host, which acquired what it releases.
  if (host.is_isolated_copy()) std::exit(host.finish(exit_code));
  return host.finish(exit_code);
}

}  // namespace proctor
