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
  /// Each part is read when it is first needed.
  struct Tables {
    std::optional<DebugInfo> debug_info;
    std::optional<AddressIndex<const char*>> symbols;
  };

  void append(const std::vector<Call>& calls, std::vector<Frame>& frames);
  std::vector<Frame> look_up(const Call& call);

  Dwfl* modules_;
  std::map<Dwfl_Module*, Tables> tables_;
  std::map<Address, std::vector<Frame>> known_;
};

}  // namespace proctor::os
