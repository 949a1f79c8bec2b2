#pragma once

#include <proctor/launcher.hpp>
#include <vector>

namespace proctor::os {

/// The processes that hosts start. They become this process's children when their parents end,
/// whatever session or group they have moved to.
class Descendants {
 public:
  /// Create before the first host. Children that exist by then are never ended.
  Descendants();

  /// Reaps those that have ended, and leaves `host`'s status to `host`.
  void reap(HostProcess& host);
  /// Kills and reaps all of them. The host itself must be gone.
  void end_all();

 private:
  struct Birth {
    int pid = 0;
    unsigned long long start = 0;
    bool operator==(const Birth&) const = default;
  };
  [[nodiscard]] static std::vector<Birth> children();

  std::vector<Birth> spared_;
};

}  // namespace proctor::os
