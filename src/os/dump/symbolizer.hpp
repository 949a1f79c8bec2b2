#pragma once

#include <map>
#include <optional>
#include <proctor/result.hpp>
#include <vector>

#include "os/dump/debug_info.hpp"
#include "os/dump/unwinder.hpp"

namespace proctor::os {

/// Turns addresses into functions, files and lines.
class Symbolizer {
 public:
  explicit Symbolizer(Dwfl* modules) : modules_{modules} {}

  /// Where calls were skipped, a frame says how many.
  [[nodiscard]] std::vector<Frame> frames_of(const Backtrace& backtrace);

 private:
  void append(const std::vector<Call>& calls, std::vector<Frame>& frames);
  std::vector<Frame> look_up(const Call& call);

  Dwfl* modules_;
  std::map<Dwarf*, DebugInfo> debug_info_;
  std::map<Address, std::vector<Frame>> known_;
};

}  // namespace proctor::os
