#pragma once

// The start of each adapter that uses a roster.

#include <cstdio>
#include <cstdlib>
#include <proctor/adapter.hpp>
#include <string>

namespace proctor {

// An isolated copy's `exit` ends here, before the static objects of the tests, which are older.
inline const bool has_fence = (place_exit_fence(), true);

/// Set by the adapter's `init`.
inline Host* entered_host = nullptr;

inline Host& host_after_init() {
  if (entered_host != nullptr) return *entered_host;
  std::fputs("proctor: call init(argc, argv) before run()\n", stderr);
  std::exit(EXIT_FAILURE);
}

/// Keeps as a test's output what only the framework's console would have shown.
inline void print_remark(std::string_view file, std::size_t line, std::string_view text) {
  std::string remark{file};
  remark.append(":").append(std::to_string(line)).append(": ").append(text);
  if (remark.back() != '\n') remark += '\n';
  std::fwrite(remark.data(), 1, remark.size(), stdout);
}

}  // namespace proctor
