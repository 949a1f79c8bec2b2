#pragma once

#include <cstdint>

namespace proctor::os {

/// What a dying host tells its controller. Part of the journal's fixed layout.
struct CrashNotice {
  std::int32_t thread = 0;
  std::int32_t signal = 0;  ///< Zero when a sanitizer ends the process without one.
  /// Addresses in the host of a `siginfo_t` (zero without a signal) and of the `ucontext_t` in
  /// which the thread failed.
  std::uint64_t signal_information = 0;
  std::uint64_t context = 0;
};

}  // namespace proctor::os
