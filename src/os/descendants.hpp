#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace proctor::os {

struct Relative {
  int pid = 0;
  int parent = 0;
  unsigned long long birth = 0;  ///< With `pid`, it names a process for good.
  char state = 'R';
  std::string name{};

  [[nodiscard]] bool is_stopped() const { return state == 'T' || state == 't'; }
  [[nodiscard]] bool has_ended() const { return state == 'Z' || state == 'X'; }
};

/// Zero `pid` if there is no such process.
[[nodiscard]] Relative look_up(int pid);

/// What tells one host's processes from those of other hosts, once their parents are gone.
struct Family {
  int host = 0;                       ///< Zero once it has been reaped.
  std::vector<int> other_hosts{};     ///< With none, every orphan belongs to this family.
  std::vector<FileIdentity> pipes{};  ///< The host's standard streams.
  std::string mark{};                 ///< Text in the host's environment and in no other's.
};

/// The processes that hosts start. They become this process's children when their parents end,
/// whatever session or group they have moved to.
class Descendants {
 public:
  /// Create before the first host. Children that exist by then are never ended.
  Descendants();

  /// Reaps those that have ended. `reaps_host` is asked first, and returns false for other ids.
  static void reap(const std::function<bool(int pid)>& reaps_host);
  /// The host, the family's orphans and all that descend from them; parents come first.
  [[nodiscard]] std::vector<Relative> members_of(const Family& family) const;
  /// Kills and reaps the family's orphans and their descendants, and those of `known`, which
  /// `members_of` returned earlier. Leaves the host alone.
  void end(const Family& family, std::vector<Relative> known = {}) const;

 private:
  [[nodiscard]] std::vector<Relative> find(const Family& family,
                                           const std::vector<Relative>& known) const;

  std::vector<Relative> spared_;
};

}  // namespace proctor::os
