#pragma once

// How a controller hands work to a host: it writes a file and rings, and the host rings back.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "os/bell.hpp"

namespace proctor {

struct Work {
  enum class Fork : std::uint8_t { never, once, for_each_test };
  Fork fork = Fork::never;
  std::vector<std::uint32_t> tests{};  ///< Empty dismisses the host.

  static void fields(auto& self, auto& visit) { visit(self.fork, self.tests); }
};

/// The controller's side.
class Desk {
 public:
  /// `directory` is the host's own, and exists.
  explicit Desk(const std::filesystem::path& directory);

  void hand_over(const Work& work) const;
  /// Readable when the host wants work.
  [[nodiscard]] const os::Bell& request() const { return request_; }

 private:
  os::Fd file_;
  os::Bell request_;
  os::Bell answer_;
};

/// The host's side. Waits for the answer.
[[nodiscard]] Work ask_for_work(const std::filesystem::path& directory);

}  // namespace proctor
