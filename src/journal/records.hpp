#pragma once

#include <array>
#include <cstdint>
#include <proctor/framework.hpp>
#include <string_view>
#include <variant>

namespace proctor::journal {

/// A moment in a host.
struct Mark {
  std::int64_t time = 0;                   ///< Nanoseconds since 1970.
  std::array<std::uint64_t, 2> written{};  ///< Bytes so far on standard output and error.
  std::int32_t last_process = 0;           ///< The id that the system gave out last, if asked.
  static void fields(auto& self, auto& visit) {
    visit(self.time, self.written[0], self.written[1], self.last_process);
  }
};

/// Applies to the tests that follow.
struct SourceChanged {
  std::string_view suite;
  std::string_view file;
  static void fields(auto& self, auto& visit) { visit(self.suite, self.file); }
};

/// Applies to the next test.
struct TraitGiven {
  std::string_view key;
  std::string_view value;
  static void fields(auto& self, auto& visit) { visit(self.key, self.value); }
};

struct TestListed {
  std::string_view name;
  std::int32_t line = 0;
  static void fields(auto& self, auto& visit) { visit(self.name, self.line); }
};

struct TestsPlanned {
  std::uint64_t count = 0;
  std::uint64_t in_other_shards = 0;
  static void fields(auto& self, auto& visit) { visit(self.count, self.in_other_shards); }
};

struct ReportPlanned {
  std::string_view format;
  std::string_view path;
  static void fields(auto& self, auto& visit) { visit(self.format, self.path); }
};

struct PhaseEntered {
  Mark mark;
  std::string_view suite;
  std::string_view name;
  static void fields(auto& self, auto& visit) { visit(self.mark, self.suite, self.name); }
};

struct TestStarted {
  Mark mark;
  std::string_view name;
  std::int32_t line = 0;
  static void fields(auto& self, auto& visit) { visit(self.mark, self.name, self.line); }
};

struct Failed {
  std::string_view message;
  std::string_view file;
  std::int32_t line = 0;
  bool of_ended_test = false;
  static void fields(auto& self, auto& visit) {
    visit(self.message, self.file, self.line, self.of_ended_test);
  }
};

struct Skipped {
  std::string_view reason;
  static void fields(auto& self, auto& visit) { visit(self.reason); }
};

struct PropertyRecorded {
  std::string_view key;
  std::string_view value;
  static void fields(auto& self, auto& visit) { visit(self.key, self.value); }
};

struct TestEnded {
  Mark mark;
  Ending ending = Ending::failed;
  static void fields(auto& self, auto& visit) { visit(self.mark, self.ending); }
};

struct Refused {
  std::string_view message;
  static void fields(auto& self, auto& visit) { visit(self.message); }
};

/// The framework's loop has returned.
struct RunEnded {
  Mark mark;
  std::int32_t exit_code = 0;
  static void fields(auto& self, auto& visit) { visit(self.mark, self.exit_code); }
};

/// Static destructors have run, and the process is about to exit with this code.
struct Exiting {
  std::int32_t exit_code = 0;
  static void fields(auto& self, auto& visit) { visit(self.exit_code); }
};

struct GroupPropertyRecorded {
  std::string_view suite;  ///< Empty for the whole run.
  std::string_view key;
  std::string_view value;
  static void fields(auto& self, auto& visit) { visit(self.suite, self.key, self.value); }
};

struct FileAttached {
  std::string_view source;
  std::string_view path;     ///< Of the copy, from the results directory.
  std::string_view trouble;  ///< Why there is no copy.
  static void fields(auto& self, auto& visit) { visit(self.source, self.path, self.trouble); }
};

struct TestOffered {
  std::string_view name;
  std::int32_t line = 0;
  Offer offer;
  static void fields(auto& self, auto& visit) {
    visit(self.name, self.line, self.offer.shares_fixture, self.offer.is_disabled);
  }
};

/// The host has ended its assignment, if it had one, and waits for the next.
struct WorkWanted {
  Mark mark;
  std::int32_t rounds = 1;
  bool stops_at_failure = false;
  bool can_fork = false;
  static void fields(auto& self, auto& visit) {
    visit(self.mark, self.rounds, self.stops_at_failure, self.can_fork);
  }
};

/// A copy that the host forked for isolation is gone.
struct CopyEnded {
  Mark mark;
  std::int32_t pid = 0;
  std::int32_t exit_code = 0;
  std::int32_t signal = 0;
  bool ended_by_sanitizer = false;
  bool has_crashed = false;
  static void fields(auto& self, auto& visit) {
    visit(self.mark, self.pid, self.exit_code, self.signal, self.ended_by_sanitizer,
          self.has_crashed);
  }
};

struct Informed {
  std::string_view text;
  static void fields(auto& self, auto& visit) { visit(self.text); }
};

/// A record's kind is its position here, so new kinds go last.
using Record = std::variant<SourceChanged, TraitGiven, TestListed, TestsPlanned, ReportPlanned,
                            PhaseEntered, TestStarted, Failed, Skipped, PropertyRecorded, TestEnded,
                            Refused, RunEnded, Exiting, GroupPropertyRecorded, FileAttached,
                            TestOffered, WorkWanted, CopyEnded, Informed>;

template <class T>
inline constexpr auto kind_of = static_cast<std::uint8_t>(Record{T{}}.index());

}  // namespace proctor::journal
