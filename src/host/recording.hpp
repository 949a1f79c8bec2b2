#pragma once

// How each of a host's calls comes to write its records.

#include <cerrno>
#include <cstdio>
#include <proctor/output.hpp>
#include <span>

#include "host/host_state.hpp"
#include "os/crash_handler.hpp"

namespace proctor {

/// A text of any length, made to fit a record.
class Fitted {
 public:
  explicit Fitted(std::string_view text) : text_{text} {
    if (text.size() > journal::longest_text)
      text_ = abridged_ = abridge(text, journal::longest_text);
  }
  Fitted(const Fitted&) = delete;
  Fitted& operator=(const Fitted&) = delete;
  ~Fitted() = default;
  operator std::string_view() const { return text_; }

 private:
  std::string abridged_;
  std::string_view text_;
};

template <class Write>
void record(Host::State& host, Write write) noexcept {
  if (!host.records()) return;
  // A test may check `errno` after a failed expectation.
  const int saved_errno = errno;
  try {
    const std::scoped_lock lock{host.mutex};
    write(*host.writer);
  } catch (const std::exception& error) {
    abandon_host(error);
  }
  errno = saved_errno;
}

/// Records a moment at which one test or phase gives way to another.
template <class Write>
void record_boundary(Host::State& host, Write write, bool ends_test = false) noexcept {
  os::stop_if_another_thread_crashed();
  record(host, [&](journal::Writer& writer) {
    if (host.local != nullptr) {
      std::fflush(stdout);
      host.local->catch_up();
    }
    // All that an isolated copy starts is put down to its tests.
    write(writer, host.marker->now(ends_test || !host.is_copy));
    if (host.local != nullptr) host.local->catch_up();
  });
}

inline void introduce(Host::State& host, const TestCase& test) {
  if (test.suite != host.suite || test.file != host.file) {
    host.suite = test.suite;
    host.file = test.file;
    host.writer->append(journal::SourceChanged{Fitted{test.suite}, Fitted{test.file}});
  }
  for (const Trait& trait : std::span{test.traits, test.trait_count}) {
    host.writer->append(journal::TraitGiven{Fitted{trait.key}, Fitted{trait.value}});
  }
}

}  // namespace proctor
