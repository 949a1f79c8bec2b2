#pragma once

#include <memory>
#include <proctor/process.hpp>
#include <string>
#include <vector>

#include "os/descendants.hpp"

namespace proctor {

/// A test's process and its descendants, held still until this is destroyed.
class HeldTree {
 public:
  /// The first of `members` runs the test.
  explicit HeldTree(const std::vector<os::Relative>& members);

  [[nodiscard]] const std::vector<Process*>& processes() const { return processes_; }
  /// Every thread's stack, or why it could not be taken.
  [[nodiscard]] const std::string& stacks() const { return stacks_; }
  /// Of the first process's main thread.
  [[nodiscard]] const std::vector<Frame>& main_stack() const { return main_stack_; }

 private:
  void add(const os::Relative& member);

  std::vector<std::unique_ptr<Process>> handles_;
  std::vector<Process*> processes_;
  std::string stacks_;
  std::vector<Frame> main_stack_;
};

}  // namespace proctor
